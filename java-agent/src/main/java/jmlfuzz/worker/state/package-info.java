/**
 * Puts the program's static state back between inputs, so that each input behaves as in a fresh
 * JVM. State that cannot be put back is reset by loading the classes anew, at bounded intervals.
 */
package jmlfuzz.worker.state;
