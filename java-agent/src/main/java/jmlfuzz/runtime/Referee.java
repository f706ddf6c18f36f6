package jmlfuzz.runtime;

/** Another checker, whose word on what a driver gives to {@code runrac} counts. */
public interface Referee {
    boolean admits(String mainClass, String[] arguments);
}
