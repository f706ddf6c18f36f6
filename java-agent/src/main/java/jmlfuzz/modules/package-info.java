/**
 * Loads a program that has named modules. All classes stay on one class path and in one loader, and
 * a module layer assigns their packages to modules.
 *
 * <p>The layer is never the boot layer, so the program can be loaded anew to reset its static
 * state.
 */
package jmlfuzz.modules;
