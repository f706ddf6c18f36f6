/**
 * Rewrites the program's class files with ASM, starting from {@link Instrumenter}, and generates an
 * invoker for each method that inputs can call.
 *
 * <p>Stack map frames are patched and never computed, so rewriting one class loads no other. A
 * class that the JVM's verifier refuses after rewriting is replaced with its original.
 */
package jmlfuzz.instrument;
