import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

public class Unruly {
    static class Broken {
        static final int LIMIT = Integer.parseInt("none");

        static boolean isBelow(int n) { // notes skipped
            return n < LIMIT;
        }
    }

    enum Unparsed {
        ONLY;

        final int code = Integer.parseInt("none");
    }

    static class Parser {
        void accept(Unparsed token) {} // notes skipped

        int reject(int code) {
            return 1 / code; // finds exception
        }
    }

    static class Quitter {
        static {
            System.exit(1);
        }

        static void greet() {} // notes skipped
    }

    static class Sleeper {
        static {
            java.util.concurrent.locks.LockSupport.parkNanos(2_500_000_000L);
        }

        static void wake() {}
    }

    static class Tables {
        static final int[] SQUARES = new int[3_000_000];

        static {
            for (int i = 0; i < SQUARES.length; i++) {
                SQUARES[i] = i * i;
            }
        }

        static int square(char n) {
            return SQUARES[n];
        }
    }

    public static int talksAndListens(String text) throws IOException {
        System.out.println(text);
        System.err.printf("%s%n", text);
        return 1 / (System.in.read() + 2) / new FileInputStream(FileDescriptor.in).read();
    }

    public static void exits(int n) {
        if (n == 9) {
            System.exit(0); // finds exit
        }
    }

    public static int outerLoopNeverEnds(byte n) {
        int sum = 0;
        while (n == 7) { // finds hang
            try {
                for (int i = 0; i < 50; i++) {
                    sum += i;
                }
            } catch (Throwable swallowed) {
                sum = 0;
            }
        }
        return sum;
    }

    public static void switchJumpsBack(byte n) {
        int state = n;
        while (true) {
            switch (state) { // finds hang
                case 5:
                    break;
                default:
                    return;
            }
        }
    }

    //@ requires 0 <= n && n <= 200000;
    public static long deepButFinite(int n) {
        return n == 0 ? 0 : n + deepButFinite(n - 1); // notes slow
    }

    //@ requires n == 1 || n == Integer.MAX_VALUE;
    public static int allocates(int n) {
        List<long[]> rows = new ArrayList<>();
        rows.add(new long[n]); // notes memory
        return rows.size();
    }
}
