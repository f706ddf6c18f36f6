package jmlfuzz.export;

import jmlfuzz.guard.Auditor;
import jmlfuzz.link.Json;

/** Passes on what the guard hears of a test on trial. */
record Surroundings(Journal journal, Settings settings, Aftermath aftermath, boolean isOnline)
        implements Auditor {
    /** A value that was made up for a setting could be taken for the name of a host. */
    @Override
    public boolean allowsNetwork() {
        return isOnline && !settings.isVaried();
    }

    @Override
    public void reached(Reach reach) {
        journal.tell(new Json().put("reached", reach.name()));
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
