/**
 * The rewrites that contracts need: calls of the generated checkers, the log of stores for frame
 * conditions, and checks for overflow.
 *
 * <p>Checkers are called from bytecode and not from a wrapper in the source, which would break on
 * final fields, {@code this(...)} and compact constructors.
 */
package jmlfuzz.instrument.contract;
