/**
 * Reads from class files what javac does not tell: their annotations, and which methods call which.
 *
 * <p>Invariant: this only reports. Rust decides what an annotation or a call means.
 */
package jmlfuzz.compiler.classes;
