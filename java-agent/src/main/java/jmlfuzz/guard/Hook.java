package jmlfuzz.guard;

import java.nio.file.Path;

/**
 * What the patched JDK calls. The JDK sees only the boot class path, so {@code src/jvm/guard.rs}
 * puts this one class there, and it must refer to no other class of the agent.
 */
public abstract class Hook {
    private static volatile Hook installed;

    protected Hook() {}

    protected static void install(Hook hook) {
        installed = hook;
    }

    /** At the entry of a JDK method that may have a side effect. */
    public static void before(int effect, Object subject, Object detail) {
        Hook hook = installed;
        if (hook != null) {
            hook.check(effect, subject, detail);
        }
    }

    /** At the end of a JDK method that reads a setting. Gives what that method is to return. */
    public static Object after(Object result, int effect, Object name) {
        Hook hook = installed;
        return hook == null ? result : hook.answer(effect, name, result);
    }

    /** The file that a name in an open folder stands for. Null stands for the folder. */
    public static Object within(Path folder, Path name) {
        return name == null ? folder : folder.resolve(name);
    }

    protected abstract void check(int effect, Object subject, Object detail);

    protected Object answer(int effect, Object name, Object result) {
        return result;
    }
}
