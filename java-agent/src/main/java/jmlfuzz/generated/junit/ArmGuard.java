// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * Puts the JVM under the guard, before any test runs.
 * @param journal The file to which the JVM appends what each test has reached for and read.
 * @param allowsSideEffects Whether the user has allowed side effects.
 */
public record ArmGuard(
        String journal,
        boolean allowsSideEffects) {
    public static ArmGuard read(Request in) {
        return new ArmGuard(
                in.text(),
                in.flag());
    }

    public static java.util.List<ArmGuard> readList(Request in) {
        java.util.List<ArmGuard> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
