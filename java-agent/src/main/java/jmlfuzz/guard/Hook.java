package jmlfuzz.guard;

import java.nio.file.Path;

/**
 * What the patched JDK calls. The JDK sees only the boot class path, so the Rust process copies
 * this one class there. It must therefore refer to no other class of the agent.
 */
public abstract class Hook {
    private static volatile Hook installed;

    protected Hook() {}

    protected static void install(Hook hook) {
        installed = hook;
    }

    /**
     * Called at the entry of a JDK method that may have a side effect. Throws to refuse it.
     *
     * @param effect the ordinal of an {@code Effect}
     */
    public static void before(int effect, Object subject, Object detail) {
        Hook hook = installed;
        if (hook != null) {
            hook.check(effect, subject, detail);
        }
    }

    /**
     * Called at the end of a JDK method that reads an environment variable or a system property.
     * Returns what that method is to return.
     */
    public static Object after(Object result, int effect, Object name) {
        Hook hook = installed;
        return hook == null ? result : hook.replaceResult(effect, name, result);
    }

    /** Resolves a name in the folder of a {@code SecureDirectoryStream}. Null means the folder. */
    public static Object within(Path folder, Path name) {
        return name == null ? folder : folder.resolve(name);
    }

    protected abstract void check(int effect, Object subject, Object detail);

    protected Object replaceResult(int effect, Object name, Object result) {
        return result;
    }
}
