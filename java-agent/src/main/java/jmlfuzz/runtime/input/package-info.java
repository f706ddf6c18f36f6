/**
 * Decodes an input into calls and their arguments, and makes the calls without reflection.
 *
 * <p>Inputs come from the Rust process, and are trusted to be well-formed.
 */
package jmlfuzz.runtime.input;
