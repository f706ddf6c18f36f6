/**
 * The control connection between an agent's JVM and the Rust process that started it:
 * length-prefixed requests and replies over loopback TCP.
 *
 * <p>A JVM proves itself with a secret from its standard input, and halts once its parent has gone.
 */
package jmlfuzz.link;
