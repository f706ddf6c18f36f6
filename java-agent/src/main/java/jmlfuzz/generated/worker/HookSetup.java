// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * A constructor or a method that sets a test up, or tears it down.
 */
public record HookSetup(
        String owner,
        String name,
        String descriptor,
        boolean isStatic) {
    public static HookSetup read(Request in) {
        return new HookSetup(
                in.text(),
                in.text(),
                in.text(),
                in.flag());
    }

    public static java.util.List<HookSetup> readList(Request in) {
        java.util.List<HookSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
