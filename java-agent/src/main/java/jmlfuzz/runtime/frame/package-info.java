/**
 * Checks frame conditions, such as JML's {@code assignable}, and {@code \fresh}. The {@link
 * WriteLog} keeps each overwritten value, so the heap at a call's entry can be read back without a
 * snapshot.
 *
 * <p>A change breaks a frame condition only if its object is proved to have existed at the call's
 * entry.
 */
package jmlfuzz.runtime.frame;
