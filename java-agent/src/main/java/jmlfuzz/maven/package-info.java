/**
 * A Maven extension that reports what a build gives to javac, and which files the build depends on.
 *
 * <p>It runs inside the user's Maven, so it is compiled for Java 8 and uses nothing but the JDK and
 * Maven's API.
 */
package jmlfuzz.maven;
