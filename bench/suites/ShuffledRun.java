import java.util.Random;
import org.junit.internal.TextListener;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Ordering;

/** Runs JUnit 4 classes in a random order, for which JUnit's own command has no option. */
public final class ShuffledRun {
    private ShuffledRun() {}

    /** Takes a seed, and then the names of the classes. */
    public static void main(String[] arguments) throws ClassNotFoundException {
        Class<?>[] classes = new Class<?>[arguments.length - 1];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = Class.forName(arguments[i + 1]);
        }
        Ordering order = Ordering.shuffledBy(new Random(Long.parseLong(arguments[0])));
        JUnitCore junit = new JUnitCore();
        junit.addListener(new TextListener(System.out));
        System.exit(junit.run(Request.classes(classes).orderWith(order)).wasSuccessful() ? 0 : 1);
    }
}
