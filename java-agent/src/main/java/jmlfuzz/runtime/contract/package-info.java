/**
 * What the checkers that are generated from contracts call: the state of each checked call, exact
 * arithmetic, saved {@code \old} values, and the distance of a false condition from true.
 *
 * <p>While a specification is evaluated, the code that it calls records no coverage and has no
 * contracts checked.
 */
package jmlfuzz.runtime.contract;
