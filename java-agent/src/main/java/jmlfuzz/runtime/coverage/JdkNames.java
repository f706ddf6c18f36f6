package jmlfuzz.runtime.coverage;

import java.lang.reflect.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The names that the JDK looks up in tables of its own: of constants, zones and currencies. */
final class JdkNames {
    private static final Map<String, List<String>> BY_OWNER = new HashMap<>();

    private JdkNames() {}

    /** Reads the fields' names, since {@code getEnumConstants} would run the enum's code. */
    static List<String> ofConstants(Class<?> type) {
        List<String> names = new ArrayList<>();
        try {
            for (Field field : type.getDeclaredFields()) {
                if (field.isEnumConstant()) {
                    names.add(field.getName());
                }
            }
            return names;
        } catch (LinkageError typeOfFieldIsMissing) {
            return List.of();
        }
    }

    /** The owner is the internal name of a class of the JDK. */
    static List<String> knownTo(String owner) {
        if (!BY_OWNER.containsKey(owner)) {
            BY_OWNER.put(owner, find(owner));
        }
        return BY_OWNER.get(owner);
    }

    private static List<String> find(String owner) {
        Set<String> names = new TreeSet<>();
        if (owner.equals("java/util/Currency")) {
            for (Currency currency : Currency.getAvailableCurrencies()) {
                names.add(currency.getCurrencyCode());
            }
        } else if (owner.equals("java/time/ZoneId") || owner.equals("java/util/TimeZone")) {
            names.addAll(ZoneId.getAvailableZoneIds());
        } else {
            try {
                ClassLoader loader = ClassLoader.getPlatformClassLoader();
                names.addAll(ofConstants(Class.forName(owner.replace('/', '.'), false, loader)));
            } catch (ClassNotFoundException missing) {
                return List.of();
            }
        }
        return new ArrayList<>(names);
    }
}
