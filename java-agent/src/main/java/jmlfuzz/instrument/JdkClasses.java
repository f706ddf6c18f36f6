package jmlfuzz.instrument;

import java.util.HashSet;
import java.util.Set;

/** Recognises the classes that a JVM takes from its JDK, whatever the class path holds. */
public final class JdkClasses {
    private static final Set<String> PACKAGES = new HashSet<>();

    static {
        for (Module module : ModuleLayer.boot().modules()) {
            PACKAGES.addAll(module.getPackages());
        }
    }

    private JdkClasses() {}

    public static boolean contains(String internalName) {
        String name = internalName.replace('/', '.');
        int end = Math.max(name.lastIndexOf('.'), 0);
        return name.startsWith("java.") || PACKAGES.contains(name.substring(0, end));
    }
}
