package jmlfuzz.kelinci;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** The program's main method, and the arguments that it gets. */
final class Driver {
    static final String INPUT_MARK = "@@";

    private final Method main;
    private final String[] arguments;

    Driver(String className, String[] arguments) throws SetupException {
        this.arguments = arguments;
        String signature = "give it a `public static void main(String[] args)`";
        try {
            main =
                    Class.forName(className, false, Driver.class.getClassLoader())
                            .getMethod("main", String[].class);
        } catch (ClassNotFoundException missing) {
            throw new SetupException(
                    "the class " + className + " is not on the class path",
                    "name it with its package, and put the instrumented classes on the class path");
        } catch (NoSuchMethodException missing) {
            throw new SetupException(className + " has no main method", signature);
        } catch (LinkageError unloadable) {
            throw new SetupException(
                    "cannot load " + className + ": " + unloadable,
                    "put its libraries on the class path, and use a Java as new as its compiler");
        }
        if (!Modifier.isStatic(main.getModifiers())) {
            throw new SetupException(
                    "the main method of " + className + " is not static", signature);
        }
        main.setAccessible(true);
    }

    /** Calls {@code main} on an input file. Returns what it threw, or null. */
    Throwable call(String inputPath) {
        String[] actual = new String[arguments.length];
        for (int i = 0; i < actual.length; i++) {
            actual[i] = arguments[i].equals(INPUT_MARK) ? inputPath : arguments[i];
        }
        try {
            main.invoke(null, (Object) actual);
            return null;
        } catch (InvocationTargetException wrapped) {
            return wrapped.getCause();
        } catch (IllegalAccessException | LinkageError uninitialised) {
            return uninitialised;
        }
    }
}
