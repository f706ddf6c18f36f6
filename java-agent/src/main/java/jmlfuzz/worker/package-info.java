/**
 * The JVM that runs batches of inputs for the Rust process. It loads the program, makes the calls,
 * restores static state between inputs, and counts branches with JaCoCo.
 *
 * <p>A worker publishes the index of each input before running it, so a JVM that dies or hangs
 * names the input to blame.
 */
package jmlfuzz.worker;
