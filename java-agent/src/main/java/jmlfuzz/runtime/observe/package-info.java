/**
 * Looks at the values of a call from outside: compares them with those of another version, or turns
 * them into numbers. What cannot be read counts as alike, or as absent.
 */
package jmlfuzz.runtime.observe;
