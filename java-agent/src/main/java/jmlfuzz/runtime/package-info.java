/**
 * The state of the current run that instrumented code and the worker share: the step budget, the
 * failures, and the memory that is mapped with the Rust process.
 *
 * <p>The state is static, since probes reach it through static calls. So a JVM runs one input at a
 * time.
 */
package jmlfuzz.runtime;
