/**
 * Reads the <em>guards</em> at the start of a method: the comparisons of its arguments that it
 * answers with an exception, itself or in a helper such as {@code checkArgument}.
 *
 * <p>Invariant: a guard only steers the search. It decides nothing, so it may be incomplete, and it
 * may ignore overflow.
 */
package jmlfuzz.instrument.guards;
