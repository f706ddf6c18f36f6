/**
 * The values that only a specification has: sequences, maps, sets of locations, the objects that a
 * structure reaches, copies from a call's entry, and the samples for a quantifier.
 *
 * <p>Invariant: no value changes once it is built, and building one costs steps by its size.
 */
package jmlfuzz.runtime.values;
