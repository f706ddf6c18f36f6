/**
 * The rewrites that guide the search: probes for branches, compared operands and steps. Also
 * prepares class files for JaCoCo's count of branches.
 *
 * <p>Counters are numbered and not hashed, so they never collide as AFL's do.
 */
package jmlfuzz.instrument.coverage;
