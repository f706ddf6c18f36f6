import java.util.HashSet;
import java.util.Set;

public class Sequences {
    static class Shelf {
        private final int[] slots = new int[40];
        private int size;

        void put(int item) {
            if (size <= slots.length) {
                slots[size++] = item; // finds exception
            }
        }
    }

    static class Guests {
        private final /*@ nullable @*/ Set<Integer> seen = new HashSet<>();

        //@ ensures \result < 30; // finds postcondition
        int admit(int guest) {
            seen.add(guest);
            return seen.size();
        }
    }

    static class Purse {
        private int coins = 1;

        //@ ensures \result == \old(coins) + \old(other.coins); // finds postcondition
        int takeAll(Purse other) {
            coins += other.coins;
            other.coins = 0;
            return coins;
        }
    }

    //@ requires from.length == 1 && to.length == 1;
    //@ ensures to[0] == \old(from[0]); // finds postcondition
    static void move(long[] from, long[] to) {
        to[0] = from[0];
        from[0] = 0;
    }

    static class Door {
        private boolean isOpen;
        private boolean wasForced;

        /** @throws IllegalStateException if it is shut */
        void pass() {
            wasForced |= !isOpen;
            if (!isOpen) {
                throw new IllegalStateException();
            }
        }

        //@ requires !isOpen;
        //@ ensures !wasForced; // finds postcondition
        void open() {
            isOpen = true;
        }
    }

    static class Fuse {
        private int load;

        //@ requires 0 < amount && amount <= 1 - load;
        void add(int amount) {
            if (amount != 1 || load++ != 0) {
                throw new IllegalStateException("an invalid call has started");
            }
        }

        void test() {
            if (load == 1) {
                Runtime.getRuntime().halt(3); // finds exit
            }
        }
    }

    static class Train {
        class Car {
            private int riders;

            void board() {
                riders = Math.min(riders + 1, 2);
            }
        }

        int perRider(Car car) {
            return 6 / (2 - car.riders); // finds exception
        }
    }

    abstract static class Meter {
        int reading;

        //@ ensures \result >= 0; // finds postcondition
        int read() {
            return reading;
        }
    }

    static class Reversible extends Meter {
        void turnBack() {
            reading = -1;
        }
    }

    static final class Order {
        private final int items;

        private Order(int items) {
            this.items = items;
        }

        int share() {
            return 12 / (items - 7); // finds exception
        }

        static final class Builder {
            private int items;

            void items(int count) {
                items = count;
            }

            Order build() {
                return new Order(items);
            }
        }
    }
}
