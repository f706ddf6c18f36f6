public class Inheritance {
    interface Counter {
        //@ instance model int count;
        //@ instance invariant count >= 0; // finds invariant

        //@ requires count < 100;
        //@ assignable count;
        //@ ensures count == \old(count) + 1; // finds postcondition
        void up();

        //@ assignable count; // finds frame
        void down();

        //@ ensures \result == count;
        /*@ pure @*/ int get();
    }

    static class Plain implements Counter {
        private int n; //@ in count;

        //@ represents count = n;

        public void up() {
            n++;
        }

        public void down() {
            n = Math.max(0, n - 1);
        }

        public int get() {
            return n;
        }
    }

    static class Careless implements Counter {
        private int n; //@ in count;
        private int resets;

        //@ represents count <- n;

        public void up() {
            n += n == 2 ? 2 : 1;
        }

        public void down() {
            resets += n == 1 ? 1 : 0;
            n--;
        }

        public int get() {
            return n;
        }
    }

    abstract static class Shape {
        protected int sides = 3;

        //@ invariant sides >= 3; // finds invariant

        //@ requires factor > 0 && factor < 100;
        //@ ensures \result > 0;
        abstract int scaled(int factor);

        void reset() {
            sides = 3;
        }
    }

    static class Square extends Shape {
        //@ invariant sides == 4; // finds invariant

        Square() {
            sides = 4;
        }

        //@ also
        //@ requires factor == 0;
        //@ ensures \result == 0;
        int scaled(int factor) {
            return factor * sides;
        }
    }

    static class Shrinking extends Shape {
        int scaled(int renamed) {
            return renamed;
        }

        void cut() {
            sides--;
        }
    }

    static class Base {
        int size;

        //@ invariant size >= 0;

        //@ requires size < 50;
        void grow() {
            size++;
        }
    }

    // Its invariant does not hold when the superclass's constructor or method ends.
    static class Mirrored extends Base {
        int mirror;
        String label = "";

        //@ invariant mirror == size + 1;

        Mirrored() {
            mirror = 1;
        }

        void grow() {
            super.grow();
            mirror++;
        }
    }

    interface Source<T> {
        //@ ensures \result != seed; // finds postcondition
        T next(T seed);
    }

    static class Echo implements Source<String> {
        public String next(String seed) {
            return seed;
        }
    }

    static String anonymous() {
        Source<String> source =
                new Source<>() {
                    int calls;

                    //@ invariant calls == 0; // finds invariant

                    public String next(String seed) { // notes skipped
                        return seed + ++calls;
                    }
                };
        return source.next("");
    }

    //@ ensures \typeof(shape) <: \type(Shape);
    //@ ensures \result <==> \typeof(shape) == \type(Square);
    static boolean isSquare(Shape shape) {
        return shape instanceof Square;
    }
}
