package jmlfuzz.export;

import jmlfuzz.guard.Auditor;
import jmlfuzz.link.Json;

/** Passes what the guard observes of a test on trial to the journal, settings and aftermath. */
record TrialAuditor(Journal journal, Settings settings, TestLeftovers aftermath, boolean isOnline)
        implements Auditor {
    /** Never while a setting has a made-up value, which the program could use as a host name. */
    @Override
    public boolean allowsNetwork() {
        return isOnline && !settings.isVaried();
    }

    @Override
    public void reached(Reach reach) {
        journal.append(new Json().put("reached", reach.name()));
    }

    @Override
    public void addedShutdownHook(Thread hook) {
        aftermath.addShutdownHook(hook);
    }

    @Override
    public Object readVariable(String name, Object result) {
        return settings.readVariable(name, result);
    }

    @Override
    public Object readProperty(String name, Object result) {
        return settings.readProperty(name, result);
    }
}
