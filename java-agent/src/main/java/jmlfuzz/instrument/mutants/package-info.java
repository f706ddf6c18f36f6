/**
 * Puts PIT's usual mutants into a method, each behind a switch. With all of them switched off, the
 * method does what it did. Contracts, assertions and the code that javac makes up are not mutated.
 */
package jmlfuzz.instrument.mutants;
