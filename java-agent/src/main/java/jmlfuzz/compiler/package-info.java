/**
 * Hosts javac through the public Compiler Tree API. It compiles sources that the Rust process
 * sends, and describes their declarations and types.
 *
 * <p>javac is jmlfuzz's only Java parser and type checker. A reply depends only on the request and
 * the files named there, so that it can be cached.
 */
package jmlfuzz.compiler;
