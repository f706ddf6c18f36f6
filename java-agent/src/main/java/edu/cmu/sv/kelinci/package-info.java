/**
 * Kelinci's name for the server's main class. The rules of {@code jmlfuzz.kelinci} apply here too.
 */
package edu.cmu.sv.kelinci;
