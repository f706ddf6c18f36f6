import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Whatever implements a method answers for its contract, and is filtered by it. */
public class Implementers {
    interface Step extends IntUnaryOperator {
        //@ requires 0 <= at && at < 1000;
        //@ ensures \result > at; // finds postcondition
        @Override
        int applyAsInt(int at);
    }

    interface Namer<T> {
        //@ ensures \result.length() > 0; // finds postcondition
        String name(T thing);
    }

    interface TextNamer extends Namer<String> {}

    interface Halver {
        //@ requires n % 2 == 0;
        //@ ensures 2 * \result == n;
        int half(int n);
    }

    //@ requires 0 <= at && at < 1000;
    static int calledByTheJdk(int at) {
        Step doubling = k -> 2 * k;
        return IntStream.of(at).map(doubling).sum();
    }

    static int referenceForASubinterface(String text) {
        TextNamer trimming = String::trim;
        return trimming.name(text).length();
    }

    static int lambdaOutsideItsPrecondition(int n) {
        Halver halver = k -> k / 2;
        return halver.half(n); // finds precondition
    }

    enum Fare {
        CHILD {
            //@ requires km > 0;
            @Override
            int perKilometre(int km) {
                return 100 / km;
            }
        };

        abstract int perKilometre(int km);
    }

    interface Divider {
        //@ requires by > 0;
        //@ ensures \result >= 0;
        int share(int by);
    }

    static class Legacy {
        public int share(int by) {
            return this instanceof Divider ? 100 / by : -1;
        }
    }

    static class Adapter extends Legacy implements Divider {}

    static class Rank implements Comparable<Rank> {
        //@ also
        //@ requires other != this;
        //@ ensures \result == 0;
        @Override
        public int compareTo(Rank other) {
            return 0;
        }
    }

    static int alsoOverALibrarysMethod(Rank rank) {
        return rank.compareTo(rank);
    }

    static class Strict {
        //@ private normal_behavior
        //@   requires n > 0;
        int inverse(int n) {
            return 100 / n;
        }
    }

    static class Heir extends Strict {
        @Override
        int inverse(int n) {
            return 100 / n; // finds exception
        }
    }
}
