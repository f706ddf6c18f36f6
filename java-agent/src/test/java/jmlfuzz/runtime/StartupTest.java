package jmlfuzz.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class StartupTest {
    private static final Set<String> USED_BETWEEN_CALLS =
            Set.of(
                    "ClassNames",
                    "Decoder",
                    "Expectations",
                    "Members",
                    "NamedConstants",
                    "Readings",
                    "Startup",
                    "Transcript");
    private static final Set<String> READIED_BY_EXPECTATIONS =
            Set.of("JdkNames", "SampleTimes", "Secrets");

    @Test
    void noInitialiserIsLeftToRunInsideACall() throws Exception {
        Path folder = Path.of(Startup.class.getResource("Startup.class").toURI()).getParent();
        Set<String> withInitialiser = new TreeSet<>();
        try (var files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains("<clinit>")) {
                    withInitialiser.add(file.getFileName().toString().split("[$.]")[0]);
                }
            }
        }
        Set<String> known = new TreeSet<>(USED_BETWEEN_CALLS);
        known.addAll(READIED_BY_EXPECTATIONS);
        Startup.USED_IN_CALLS.forEach(type -> known.add(type.getSimpleName()));
        // This one is generated, and so lies in another folder.
        withInitialiser.add("PlaceKind");
        assertEquals(known, withInitialiser);
    }
}
