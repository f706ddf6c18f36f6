package jmlfuzz.runtime.observe;

import jmlfuzz.generated.observe.Aspect;
import jmlfuzz.generated.observe.Ending;

/** How a call differs between two versions. The Rust type of this name describes the parts. */
public record Difference(
        int callable, Aspect aspect, int operand, String path, Side old, Side now) {
    /** What one version did. */
    public record Side(Ending ending, String whole, String part, boolean isLiteral) {}
}
