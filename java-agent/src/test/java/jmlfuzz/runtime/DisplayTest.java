package jmlfuzz.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DisplayTest {
    @Test
    void valuesLookLikeJava() {
        Object value = new Object[] {new int[] {1, 2}, "a\"\n\u00e9", '\'', null, List.of(0.5)};
        assertEquals("{{1, 2}, \"a\\\"\\n\\u00e9\", '\\'', null, {0.5}}", Display.of(value));
    }

    @Test
    void mapsOptionalsAndDatesShowWhatTheyHold() {
        Object value =
                List.of(Map.of("a", Optional.of(LocalDate.of(2000, 2, 29))), Optional.empty());
        assertEquals("{{\"a\"=Optional.of(2000-02-29)}, Optional.empty()}", Display.of(value));
    }

    @Test
    void theProgramsCodeIsNeverRun() {
        Object hostile =
                new Object() {
                    @Override
                    public String toString() {
                        throw new AssertionError();
                    }
                };
        assertTrue(Display.of(hostile).startsWith("an instance of "));
    }

    @Test
    void cyclesAndLongValuesAreCut() {
        Object[] cycle = new Object[1000];
        cycle[0] = cycle;
        assertTrue(Display.of(cycle).endsWith("..."));
    }
}
