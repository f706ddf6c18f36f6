import java.util.ArrayList;
import java.util.List;

public class Invariants {
    static class Gauge {
        private int level;

        //@ invariant 0 <= level && level <= 3; // finds invariant
        //@ initially level == 0;

        void raise() {
            level++;
        }

        // Only a broken invariant leads here, so that is a consequence.
        int headroom() {
            return 12 / (4 - level);
        }
    }

    static class NeverSet {
        int size;

        //@ invariant size > 0; // finds invariant
    }

    static class Thrower {
        int open;

        //@ invariant open == 0; // finds invariant

        void use(boolean fails) throws Exception {
            open++;
            if (fails) {
                throw new Exception();
            }
            open--;
        }
    }

    static class Refuses {
        final int size;
        String name;

        //@ invariant size > 0;

        Refuses(int size) {
            if (size <= 0) {
                throw new IllegalArgumentException(); // notes refused
            }
            this.size = size;
            name = "";
        }
    }

    static class Steps {
        int left;
        int right;

        //@ invariant left == right;
        //@ constraint left >= \old(left); // finds constraint
        //@ initially left == 1; // finds postcondition

        Steps(boolean ready) {
            left = right = ready ? 1 : 0;
        }

        //@ requires left < 5;
        void step() {
            half();
            right++;
        }

        void rewind() {
            left = right = 0;
        }

        private /*@ helper @*/ void half() {
            left++;
        }
    }

    static class PublicHelper {
        int parity;

        //@ invariant parity == 0;

        /*@ helper @*/ void flip() {
            parity = 1 - parity;
        }

        int check() {
            return 1 / (1 - parity);
        }
    }

    static class Census {
        static int alive;

        //@ static invariant alive <= 2; // finds invariant

        static void arrive() {
            alive++;
        }
    }

    static class Forgets {
        String first = "";
        String second = ""; // finds null
        /*@ nullable @*/ String third;

        void clear() {
            second = null;
        }
    }

    record Span(int from, int to) {
        //@ invariant from <= to; // finds invariant
    }

    record Checked(int from, int to) {
        //@ invariant from <= to;

        Checked {
            if (from > to) {
                throw new IllegalArgumentException(); // notes refused
            }
        }
    }

    static class Outer<T extends Comparable<T>> {
        final List<T> items = new ArrayList<>();

        //@ invariant items.size() >= 0;

        class Cursor {
            T held;
            int moves;

            //@ invariant moves < 2; // finds invariant

            //@ requires item.compareTo(item) == 0;
            //@ ensures held == item;
            Cursor(T item) {
                held = item;
            }

            void move() {
                moves++;
            }
        }
    }

    static class Node {
        int value;

        //@ invariant value >= 0; // finds invariant

        //@ ensures \invariant_for(\result);
        static Node sound() {
            return new Node();
        }

        //@ ensures \invariant_for(\result); // finds postcondition
        static Node tampered() {
            Node node = new Node();
            node.value = -1;
            return node;
        }
    }

    enum Coin {
        PENNY(1),
        DIME(10);

        final int cents;

        //@ invariant cents > 0;

        Coin(int cents) {
            this.cents = cents;
        }

        //@ ensures \result > 0;
        int cents() {
            return cents;
        }
    }
}
