package pager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PagerFuzzTest {
    @FuzzTest
    void everyRowHasAPage(FuzzedDataProvider data) {
        int rows = data.consumeInt(0, 10_000);
        int perPage = data.consumeInt(1, 100);
        assertTrue(Pager.pages(rows, perPage) * perPage >= rows, "rows are lost");
    }

    @FuzzTest
    void titles(@NotNull String heading) {
        assertTrue(Files.isDirectory(Path.of("src/test/resources")));
        assertEquals(Pager.title(heading), Pager.title(Pager.title(heading)));
    }

    //@ requires perPage > 0;
    //@ ensures \result == 0;
    static int anEmptyTableHasNoPage(int perPage) {
        return Pager.pages(0, perPage);
    }

    @Test
    void isNoTarget() {
        assertEquals(1, Pager.pages(1, 1));
    }
}
