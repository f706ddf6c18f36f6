/**
 * Keeps the program from starting processes, using the network, and changing files outside a
 * scratch folder. {@link GuardAgent} patches the JDK methods in {@link HookPoints} to call the
 * {@link Hook}, which asks the {@link Policy}.
 *
 * <p>On a JDK that lacks a hook point, the JVM does not start. The guard prevents accidents and is
 * no security boundary: native code gets past it.
 */
package jmlfuzz.guard;
