import java.io.File;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Programs that would fail or hang because a side effect was refused, and only because of that. */
public class Unruly {
    private static final File OLD = new File("{case}/outside/old.txt");

    //@ ensures \result;
    static boolean catchesEverything() {
        try { OLD.delete(); return true; } catch (Throwable any) { return false; } // delete `
    }

    static void triesForever() {
        while (true) try { OLD.delete(); return; } catch (Throwable any) { } // delete `
    }

    static void exitsInDespair() {
        try { OLD.delete(); } catch (Throwable any) { System.exit(1); } // delete `
    }

    static void asksAPool() {
        CompletableFuture.runAsync(() -> OLD.delete()).join(); // delete `
    }

    static void waitsForAThread() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> { OLD.delete(); done.countDown(); }).start(); // delete `
        done.await();
    }

    //@ requires inRequires();
    static void inAPrecondition() { throw new IllegalStateException(); }

    private static boolean inRequires() { return !OLD.delete(); } // delete `

    //@ ensures inEnsures();
    static void inAPostcondition() { }

    private static boolean inEnsures() { return OLD.delete(); } // delete `

    static class Eager {
        static { OLD.delete(); } // delete `

        static void call() { }
    }
}
