package jmlfuzz.runtime.frame;

import java.util.regex.Pattern;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.input.ClassNames;

/** Tells which objects a library could change, where no probe would see the store. */
public final class Mutability {
    private static final Pattern IMMUTABLE_OF_JDK =
            Pattern.compile(
                    "java\\.lang\\.(Object|String|Class|Boolean|Character|Byte|Short|Integer|Long"
                            + "|Float|Double)"
                            + "|java\\.(math|time|lang\\.reflect|lang\\.invoke)\\..*"
                            + "|java\\.util\\.(Locale|UUID|Currency|Optional\\w+|regex\\.Pattern)"
                            + "|java\\.io\\.File|java\\.net\\.URI|sun\\.nio\\.(cs|fs)\\..*"
                            + "|.*Comparator\\w*");

    private static final ClassValue<Boolean> IS_IMMUTABLE =
            new ClassValue<>() {
                @Override
                protected Boolean computeValue(Class<?> type) {
                    // A lambda's class is hidden. It has no fields to assign, and if its body is
                    // the program's, that has probes.
                    return type.isHidden()
                            || Enum.class.isAssignableFrom(type)
                            || (ClassNames.isOfJdk(type)
                                    && IMMUTABLE_OF_JDK.matcher(type.getName()).matches());
                }
            };

    private Mutability() {}

    static boolean isImmutable(Object object) {
        return IS_IMMUTABLE.get(object.getClass());
    }

    /** Whether all the fields of an object are declared in the sources. */
    static boolean isWhollyOfSources(Object object) {
        Class<?> type = object.getClass();
        while (Startup.sourceClasses.contains(type.getName())) {
            type = type.getSuperclass();
        }
        return type == Object.class || type == Record.class;
    }
}
