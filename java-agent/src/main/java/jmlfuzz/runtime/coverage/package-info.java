/**
 * What the coverage probes call: counters for branches, and observers of compared operands.
 *
 * <p>These methods run at every branch of the program. Ending a run takes time only for the
 * counters that it has hit, however large the program is.
 */
package jmlfuzz.runtime.coverage;
