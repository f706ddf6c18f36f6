package jmlfuzz.worker;

import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import jmlfuzz.generated.worker.CallableSetup;
import jmlfuzz.worker.loading.ProgramLoader;

/** Finds a callable by the hash of its signature, without boxing the key. */
final class Callables {
    private final Callable[] table;
    private ProgramLoader loader;

    Callables(List<CallableSetup> setups, ProgramLoader loader) {
        this.loader = loader;
        int count = setups.size();
        table = new Callable[4 * Integer.highestOneBit(count | 1)];
        for (int index = 0; index < count; index++) {
            Callable callable = new Callable(index, setups.get(index), loader);
            table[slot(callable.signature)] = callable;
        }
    }

    ClassLoader loader() {
        return loader;
    }

    void reload(UnaryOperator<byte[]> rewriting) throws IOException {
        Lifecycle.finish();
        loader = loader.renewed(rewriting);
        for (Callable callable : table) {
            if (callable != null) {
                callable.use(loader);
            }
        }
    }

    Callable get(int signature) {
        return table[slot(signature)];
    }

    private int slot(int signature) {
        int slot = signature & (table.length - 1);
        while (table[slot] != null && table[slot].signature != signature) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
