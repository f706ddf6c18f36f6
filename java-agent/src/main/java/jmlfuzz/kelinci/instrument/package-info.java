/**
 * Implements {@code jmlfuzz instrument}: adds AFL-style probes to compiled classes, and copies the
 * server beside them.
 *
 * <p>A probe's id depends only on its class, its method and its place in the method.
 */
package jmlfuzz.kelinci.instrument;
