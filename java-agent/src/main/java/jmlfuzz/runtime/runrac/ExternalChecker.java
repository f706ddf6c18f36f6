package jmlfuzz.runtime.runrac;

/** A checker outside this JVM, such as OpenJML, whose verdict on a {@code runrac} call is final. */
public interface ExternalChecker {
    boolean admits(String mainClass, String[] arguments);
}
