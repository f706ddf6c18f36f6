/**
 * Records how the values that a run compares depend on its input. {@link
 * jmlfuzz.concolic.ShadowProbes} makes each method keep a {@link jmlfuzz.concolic.Shadow} of its
 * frame, which holds a term for each value that comes from the input.
 *
 * <p>The real run computes every value, and the shadow only follows it. A term is dropped as soon
 * as it disagrees with the real value, so what is not modelled keeps its concrete value. Nothing
 * here calls the program's code.
 */
package jmlfuzz.concolic;
