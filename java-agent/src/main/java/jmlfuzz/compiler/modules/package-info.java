/**
 * Compiles the declarations of a program's named modules, and finds the libraries that those need
 * as modules.
 *
 * <p>None of the program's code runs here.
 */
package jmlfuzz.compiler.modules;
