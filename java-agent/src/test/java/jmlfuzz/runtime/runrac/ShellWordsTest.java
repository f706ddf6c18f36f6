package jmlfuzz.runtime.runrac;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShellWordsTest {
    @Test
    void onlyBlanksAndBackslashesAreSpecial() {
        assertEquals(
                List.of("-1", "&", " ", "\\", "$(x);'a", "\"b\\"),
                ShellWords.split("  -1 \\& \\  \\\\\t$(x);'a \"b\\"));
    }

    @Test
    void runracIsFoundWithOrWithoutAShell() {
        List<String> call = List.of("Caller", "1");
        assertEquals(call, ShellWords.afterRunrac(List.of("sh", "-c", "runrac Caller 1")));
        assertEquals(
                call,
                ShellWords.afterRunrac(List.of("bash", "-c", "cd jml && ../runrac.sh Caller 1")));
        assertEquals(call, ShellWords.afterRunrac(List.of("runrac", "Caller", "1")));
        assertNull(ShellWords.afterRunrac(List.of("sh", "-c", "echo runracer")));
    }
}
