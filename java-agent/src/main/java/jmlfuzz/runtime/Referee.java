package jmlfuzz.runtime;

/** Another checker, whose word on validity counts. */
public interface Referee {
    /**
     * For a call of the running input. Where it cannot tell, the embedded checker's word stands.
     */
    boolean admitsCall(int call, boolean embeddedAdmits);

    /** For what a driver gives to {@code runrac}. */
    boolean admitsArguments(String mainClass, String[] arguments);
}
