import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.DictionaryEntries;
import com.code_intelligence.jazzer.junit.DictionaryFile;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.junit.Lifecycle;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShelfFuzzTest {
    static int[] shared;
    static boolean isOpen;
    int calls;

    @BeforeAll
    static void share() {
        shared = new int[1];
    }

    @BeforeEach
    void open() {
        assertEquals(false, isOpen);
        isOpen = true;
    }

    @AfterEach
    void close() {
        isOpen = false;
    }

    @FuzzTest
    void steered(FuzzedDataProvider data) {
        String name = data.consumeString(20);
        if (name.equals("atlas") && data.consumeInt(1_000_000, 1_000_200) == 1_000_123) {
            assertEquals(false, data.consumeLong() == 81985529216486895L && isOpen);
        }
    }

    @FuzzTest(lifecycle = Lifecycle.PER_EXECUTION)
    void eachInputHasItsOwnObject(int ignored) {
        assertEquals(shared.length, ++calls);
    }

    @FuzzTest
    void assumes(int divisor) {
        assumeTrue(divisor > 0);
        shared[0] = 100 / divisor;
    }

    @FuzzTest
    void getsNull(String text) {
        text.length();
    }

    @FuzzTest
    void seeded(byte[] data) {
        assertEquals(false, isSecret(data, "deeS"));
    }

    @FuzzTest
    void seededWithTypes(int number, @NotNull String text) {
        assertEquals(false, isSecret((number + text).getBytes(), "deeS852"));
    }

    @FuzzTest
    @DictionaryEntries("Entry")
    @DictionaryFile(resourcePath = "words.dict")
    void worded(byte[] data) {
        assertEquals(false, isSecret(data, "yrtnE"));
        assertEquals(false, isSecret(data, "droW"));
    }

    @FuzzTest
    void assumesTooMuch(int ignored) {
        assumeTrue(shared == null);
    }

    @FuzzTest
    @Disabled
    void disabled(int ignored) {
        throw new IllegalStateException();
    }

    @Test
    void plain() {
        throw new IllegalStateException();
    }

    /** No constant and no comparison gives the secret away. */
    static boolean isSecret(byte[] data, String reversed) {
        byte[] secret = new StringBuilder(reversed).reverse().toString().getBytes();
        return UUID.nameUUIDFromBytes(data).equals(UUID.nameUUIDFromBytes(secret));
    }

    static class WithExtension {
        @TempDir Path folder;

        @FuzzTest
        void needsJunit(int ignored) {
            folder.toString();
        }
    }
}
