// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * A method or constructor that inputs can call.
 * @param signature The hash by which encoded inputs name it.
 * @param isTarget False if it only serves to build objects for other calls.
 * @param isDriver A driver or a fuzz test may let no exception out.
 * @param allowsFailedAssertions Only the command line can allow these. A {@code throws} clause excuses no failed assertion.
 * @param mayExit A {@code main} that is no driver may end the JVM, since that is how a program gives its status.
 * @param mayBreakInvariants Whether it changes or makes an object by code without checks, in a program that has invariants. The input is then invalid unless those still hold.
 * @param forcesState Whether it sets a field as only {@code --any-state} does.
 * @param takesObjects False for a constructor that is passed nothing which an earlier call could have made.
 * @param mayRefuse Whether an exception that it throws on purpose is a refusal, as it has no JML contract.
 * @param law Set if the JDK's Javadoc has laws for it.
 * @param takesStrategy Whether it is passed a comparator or a function, which excuses some laws.
 * @param owner The binary name of its class.
 * @param invoker The generated class that calls it without reflection.
 * @param allowedExceptions Simple or qualified names, from {@code throws}, Javadoc and the command line.
 * @param isCompared Whether the reference can make the same call.
 * @param readings What is sampled of each call in a search. Mostly nothing.
 */
public record CallableSetup(
        int signature,
        boolean isTarget,
        boolean isDriver,
        boolean allowsFailedAssertions,
        boolean mayExit,
        boolean mayBreakInvariants,
        boolean forcesState,
        boolean takesObjects,
        boolean mayRefuse,
        jmlfuzz.generated.input.LawMethod law,
        boolean isStub,
        boolean takesStrategy,
        String owner,
        String invoker,
        java.util.List<String> allowedExceptions,
        FixtureSetup fixture,
        boolean isCompared,
        java.util.List<jmlfuzz.generated.observe.Reading> readings) {
    public static CallableSetup read(Request in) {
        return new CallableSetup(
                in.integer(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag() ? jmlfuzz.generated.input.LawMethod.read(in) : null,
                in.flag(),
                in.flag(),
                in.text(),
                in.text(),
                in.texts(),
                in.flag() ? FixtureSetup.read(in) : null,
                in.flag(),
                jmlfuzz.generated.observe.Reading.readList(in));
    }

    public static java.util.List<CallableSetup> readList(Request in) {
        java.util.List<CallableSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
