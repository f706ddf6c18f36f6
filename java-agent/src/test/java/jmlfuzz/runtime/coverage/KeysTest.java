package jmlfuzz.runtime.coverage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.DependencySteps;
import org.junit.jupiter.api.Test;

class KeysTest {
    /** Its method starts with a probe, as those of the program and its dependencies do. */
    private static final class OwnMap extends AbstractMap<String, Integer> {
        private final Runnable probe;
        private final Object[] table = {"gram", 1};
        private int calls;

        OwnMap(Runnable probe) {
            this.probe = probe;
        }

        @Override
        public Set<Entry<String, Integer>> entrySet() {
            probe.run();
            calls++;
            return Set.of(Map.entry((String) table[0], 1));
        }
    }

    @Test
    void readingKeysKeepsTheOrderOfAccess() {
        Map<String, Integer> recent = new LinkedHashMap<>(4, 1, true);
        List.of("b", "c", "a").forEach(key -> recent.put(key, 0));
        recent.get("b");
        List<String> order = List.of("c", "a", "b");
        assertEquals(order, Keys.of(Collections.unmodifiableMap(recent), String.class));
        assertEquals(order, List.copyOf(recent.keySet()));
    }

    @Test
    void noCodeOfTheProgramRunsEvenBehindAViewOfTheJdk() {
        for (Runnable probe :
                List.<Runnable>of(() -> Budget.call(0), () -> DependencySteps.call(0))) {
            Budget.reset(1000);
            OwnMap own = new OwnMap(probe);
            assertEquals(List.of("gram"), Keys.of(own, String.class));
            assertEquals(List.of(), Keys.of(Collections.unmodifiableMap(own), String.class));
            assertEquals(0, own.calls);
            assertEquals(0, Budget.spent());
            assertEquals(1, own.size());
        }
    }

    @Test
    void settingsAreLeftOutInAnyCaseAndInsideOtherTexts() {
        String path = System.getenv("PATH");
        String home = System.getProperty("java.home");
        List<String> keys =
                List.of(
                        "gram",
                        "PATH",
                        path,
                        path.split(":")[0],
                        "to " + home.toUpperCase(),
                        "server");
        assertEquals(List.of("gram", "server"), Secrets.without(keys));
    }
}
