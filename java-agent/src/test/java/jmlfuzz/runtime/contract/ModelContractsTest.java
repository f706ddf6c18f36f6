package jmlfuzz.runtime.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ModelContractsTest {
    @Test
    void theDepthIsRestoredThoughAnInnerCallCouldNotLeave() {
        int outer = ModelContracts.enter();
        ModelContracts.enter();
        ModelContracts.leave(outer);
        int next = ModelContracts.enter();
        ModelContracts.leave(next);
        assertEquals(outer, next);
    }
}
