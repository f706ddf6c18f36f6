package jmlfuzz.runtime.stated;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.runtime.Startup;

/** Finds the generated classes that check the annotations of the program's classes. */
public final class Companions {
    private Companions() {}

    /** The public methods of the companions of a class and of all that it extends. */
    public static List<Method> methodsFor(Class<?> type) {
        Set<Class<?>> family = new LinkedHashSet<>();
        addWithSupertypes(type, family);
        List<Method> methods = new ArrayList<>();
        for (Class<?> member : family) {
            if (Startup.sourceClasses.contains(member.getName() + Names.COMPANION)) {
                methods.addAll(methodsOf(member));
            }
        }
        return methods;
    }

    private static List<Method> methodsOf(Class<?> type) {
        try {
            String name = type.getName() + Names.COMPANION;
            return List.of(Class.forName(name, true, type.getClassLoader()).getMethods());
        } catch (ClassNotFoundException amongThePlainClasses) {
            return List.of();
        }
    }

    private static void addWithSupertypes(Class<?> type, Set<Class<?>> family) {
        if (type != null && family.add(type)) {
            addWithSupertypes(type.getSuperclass(), family);
            for (Class<?> implemented : type.getInterfaces()) {
                addWithSupertypes(implemented, family);
            }
        }
    }
}
