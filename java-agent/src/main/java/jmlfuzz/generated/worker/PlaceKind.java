// Generated from src/worker/failure.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** The sorts of place that can change outside a frame condition. */
public enum PlaceKind {
    FIELD,
    ELEMENT,
    CONTENT;

    public static PlaceKind read(Request in) {
        return values()[in.integer()];
    }
}
