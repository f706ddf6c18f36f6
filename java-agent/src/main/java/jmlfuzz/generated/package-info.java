/**
 * What the agent and the Rust process must agree on. Each class here and in the subpackages is
 * written from a Rust definition, which its first line names. None is ever edited by hand.
 */
package jmlfuzz.generated;
