/**
 * A server that runs a program's {@code main} for AFL, over Kelinci's protocol.
 *
 * <p>{@code jmlfuzz instrument} copies every class file of this package into the user's output. So
 * it is compiled for Java 8, and uses nothing but the JDK.
 */
package jmlfuzz.kelinci;
