/**
 * Answers the {@code runrac} command, with which the driver of a JMLKelinci project checks its
 * precondition. The original starts a JVM for each input; here the check runs inside the worker.
 *
 * <p>The command holds fuzzed text, and is never given to a shell.
 */
package jmlfuzz.runtime.runrac;
