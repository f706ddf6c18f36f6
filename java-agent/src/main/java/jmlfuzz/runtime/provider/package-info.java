/**
 * Gives a fuzz test the values that it asks of Jazzer's {@code FuzzedDataProvider}.
 *
 * <p>Invariant: the same bytes and the same calls give the same values as under Jazzer 0.30, so
 * that either tool can run the other's files.
 */
package jmlfuzz.runtime.provider;
