/**
 * Supports {@code jmlfuzz junit}. It compiles candidate tests and runs them <em>on trial</em>, to
 * learn which values they can assert and whether they are safe to export. It also records a
 * driver's calls, so that a test can make them without the driver.
 *
 * <p>A trial always runs under the guard, since JUnit will later run the same code unguarded among
 * the user's files.
 */
package jmlfuzz.export;
