import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;

/** Calls methods of `Shown`, each in classes of its own, and prints what each throws and where. */
public class ReplayShown {
    public static void main(String[] methods) throws Exception {
        PrintStream report = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        URL[] classes = {Path.of("classes").toUri().toURL()};
        for (String method : methods) {
            try (URLClassLoader loader = new URLClassLoader(classes, null)) {
                loader.loadClass("Shown").getMethod(method).invoke(null);
                report.println("nothing 0");
            } catch (InvocationTargetException ended) {
                Throwable thrown = ended.getCause();
                report.println(thrown.getClass().getName() + " " + lineInProgram(thrown));
            }
        }
    }

    private static int lineInProgram(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .findFirst()
                .orElseThrow()
                .getLineNumber();
    }
}
