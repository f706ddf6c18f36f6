package jmlfuzz.runtime.runrac;

/** Another checker, whose word on what a driver gives to {@code runrac} counts. */
public interface ExternalChecker {
    boolean admits(String mainClass, String[] arguments);
}
