/**
 * The contracts that Java states without JML: refusals, the laws in the JDK's Javadoc, and the
 * constraints of annotations.
 *
 * <p>Invariant: where a rule cannot be judged for a value, there is no failure.
 */
package jmlfuzz.runtime.stated;
