/** What the agent and the Rust process must agree on. {@code src/generated.rs} tells how. */
package jmlfuzz.generated;
