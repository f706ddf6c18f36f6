/**
 * Runs the classes that OpenJML has compiled with its runtime assertion checker (RAC), to decide
 * which inputs are valid under {@code --checker openjml}.
 *
 * <p>The last call of a generated input has its precondition checked, but is never made.
 */
package jmlfuzz.openjml;
