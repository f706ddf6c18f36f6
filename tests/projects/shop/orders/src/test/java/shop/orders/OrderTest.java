package shop.orders;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class OrderTest {
    @Test
    void newOrderIsEmpty() {
        assertEquals("Order of 0", new Order().title());
    }
}
