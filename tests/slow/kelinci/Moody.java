import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;

/** A driver that misbehaves in the way that the input's first byte chooses. */
public class Moody {
    public static void main(String[] args) throws Exception {
        byte[] input = Files.readAllBytes(Paths.get(args[0]));
        switch (input.length == 0 ? 0 : input[0]) {
            case 'c':
                throw new IllegalStateException("asked to crash");
            case 'h':
                spin();
                break;
            case 'S':
                Thread.sleep(Long.MAX_VALUE);
                break;
            case 'U':
                new Semaphore(0).acquireUninterruptibly();
                break;
            case 'X':
                System.exit(0);
                throw new AssertionError("went on after an exit");
            case 'Y':
                IntConsumer exit = System::exit;
                exit.accept(1);
                break;
            case 'Z':
                Runtime.getRuntime().halt(1);
                break;
            case 'I':
                SlowStart.use();
                break;
            case 'R':
                recurse();
                break;
            default:
                // A jump to a `new` whose argument branches: frames name it by its label.
                new StringBuilder(input.length > 3 ? "long" : "short").reverse();
        }
    }

    private static void spin() {
        while (true) {
            try {
                while (true) {}
            } catch (Throwable swallowed) {
                continue;
            }
        }
    }

    private static void recurse() {
        synchronized (Moody.class) {
            recurse();
        }
    }

    private static class SlowStart {
        static {
            long end = System.currentTimeMillis() + 400;
            while (System.currentTimeMillis() < end) {
                use();
            }
        }

        static void use() {}
    }
}
