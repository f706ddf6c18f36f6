package jmlfuzz.worker.loading;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CounterRegistryTest {
    private static final int CLASSES = 500;

    @Test
    void workersThatLoadInDifferentOrdersAgreeOnCountersThatNeverOverlap() {
        ByteBuffer file = ByteBuffer.allocateDirect(Long.BYTES * 1024);
        List<Map<Integer, Integer>> workers =
                IntStream.of(1, 3, 7, 11).parallel().mapToObj(step -> load(file, step)).toList();
        workers.forEach(offsets -> assertEquals(workers.get(0), offsets));
        BitSet taken = new BitSet();
        workers.get(0).forEach((type, offset) -> taken.set(offset, offset + size(type)));
        int needed = IntStream.range(0, CLASSES).map(CounterRegistryTest::size).sum();
        assertEquals(needed, taken.cardinality());
    }

    @Test
    void aClassGetsNoCountersOnceThoseOrTheSlotsAreUsedUp() {
        CounterRegistry registry =
                new CounterRegistry(ByteBuffer.allocateDirect(Long.BYTES * 3), 10);
        assertEquals(0, registry.claim("a.First", 6));
        assertEquals(CounterRegistry.NONE, registry.claim("a.Large", 5));
        assertEquals(6, registry.claim("a.Small", 1));
        assertEquals(CounterRegistry.NONE, registry.claim("a.Third", 1));
        assertEquals(0, registry.claim("a.First", 6));
    }

    private static Map<Integer, Integer> load(ByteBuffer file, int step) {
        CounterRegistry registry = new CounterRegistry(file, 1 << 19);
        Map<Integer, Integer> offsets = new TreeMap<>();
        for (int i = 0; i < CLASSES; i++) {
            int type = i * step % CLASSES;
            offsets.put(type, registry.claim("lib.Class" + type, size(type)));
            assertTrue(offsets.get(type) >= 0);
        }
        return offsets;
    }

    private static int size(int type) {
        return 1 + type % 7;
    }
}
