import java.util.function.IntUnaryOperator;

public class Declarations {
    interface Scale {
        //@ requires 0 <= x && x < 1000;
        //@ ensures \result >= x; // finds postcondition
        int apply(int x);

        //@ requires 0 <= x && x < 10;
        //@ ensures \result == 2 * x; // finds postcondition
        default int twice(int x) {
            return x == 4 ? 9 : 2 * x;
        }
    }

    abstract static class Base {
        protected final int size;

        //@ requires size >= 0;
        //@ ensures this.size == size;
        //@ signals_only IllegalStateException;
        Base(int size) { // notes skipped
            if (size == 13) {
                throw new IllegalStateException();
            }
            this.size = size;
        }

        //@ ensures \result > 0; // finds postcondition
        int inherited() {
            return size;
        }
    }

    static final class Derived extends Base implements Scale {
        //@ requires size >= -1;
        //@ signals (IllegalStateException e) size == 13;
        Derived(int size) {
            super(size); // finds precondition
        }

        //@ normal_behavior requires 0 <= a && a < 5 && 0 <= b && b < 5;
        //@ ensures size == a + b;
        Derived(int a, long b) {
            this(new StringBuilder(a > b ? "" : "x").length() * 0 + a + (int) b);
        }

        @Override
        public int apply(int x) {
            if (x < 0) {
                throw new IllegalStateException("outside the inherited precondition");
            }
            return x == 500 ? 0 : x;
        }
    }

    record Range(int low, int high) {
        //@ requires low <= high;
        //@ ensures this.low == low && high() == high;
        Range {}

        //@ ensures \result >= 0; // finds postcondition
        int width() {
            return high - low;
        }
    }

    enum Sign {
        MINUS(-1) {
            @Override
            int times(int x) {
                return x == 3 ? 3 : -x;
            }
        },
        PLUS(1);

        final int factor;

        //@ requires factor != 0;
        Sign(int factor) { // notes unchecked
            this.factor = factor;
        }

        //@ requires x > 0;
        //@ ensures \result == factor * x; // finds postcondition
        int times(int x) { // notes unchecked
            return x;
        }
    }

    enum Operation {
        INVERT {
            @Override
            int apply(int x) {
                return 10 / x; // finds exception
            }
        };

        //@ ensures \result != 5; // finds postcondition
        abstract int apply(int x);
    }

    static class Box<T extends Comparable<T>> {
        private /*@ nullable @*/ T value;

        //@ ensures this.value == value;
        private Box(T value) {
            this.value = value;
        }

        //@ ensures \result == (value.compareTo(other) > 0 ? value : other); // finds postcondition
        private <U extends T> T larger(U other) {
            return value;
        }
    }

    static class Counter {
        private final int start;

        private Counter(int start) {
            this.start = start;
        }

        static Counter from(int start) {
            return new Counter(start);
        }

        //@ ensures \result > start; // finds postcondition
        int next() {
            return start + 1;
        }
    }

    public static int generic(String a, String b) {
        return new Box<>(a).larger(b).length();
    }

    //@ requires 0 <= n && n < 100;
    //@ ensures \result == Vault.secret + new Vault().hidden(n); // finds postcondition
    public static synchronized int controlFlow(int n, long... unused) {
        IntUnaryOperator plus = x -> x + n;
        int turns = 0;
        while (true) {
            try {
                synchronized (Vault.class) {
                    if (turns++ == 3) {
                        return switch (n) {
                            case 77 -> 0;
                            default -> plus.applyAsInt(5);
                        };
                    }
                }
            } finally {
                unused = null;
            }
        }
    }

    public static class Initialised {
        static final Object SHARED;
        final Object own;

        static {
            SHARED = new Object() {};
        }

        {
            own = new Object() {};
        }

        public Initialised() {}
    }
}

class Vault {
    private static /*@ spec_public @*/ int unusedBefore, secret = 5;

    private /*@ spec_public @*/ int hidden(int n) {
        return n;
    }
}
