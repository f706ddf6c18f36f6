// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * Copies a driver's classes, changed so that they record their uses of the program.
 * @param tapped The classes of the driver.
 * @param used The classes of the program.
 */
public record TapClasses(
        String jar,
        String outputFolder,
        java.util.List<String> tapped,
        java.util.List<String> used) {
    public static TapClasses read(Request in) {
        return new TapClasses(
                in.text(),
                in.text(),
                in.texts(),
                in.texts());
    }

    public static java.util.List<TapClasses> readList(Request in) {
        java.util.List<TapClasses> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
