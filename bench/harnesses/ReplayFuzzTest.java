import com.code_intelligence.jazzer.driver.FuzzedDataProviderImpl;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Calls a fuzz test once for each file, whatever it throws: CLASS FILE... */
public final class ReplayFuzzTest {
    private ReplayFuzzTest() {}

    public static void main(String[] args) throws Exception {
        Method test =
                Arrays.stream(Class.forName(args[0]).getMethods())
                        .filter(method -> method.getName().equals("fuzzerTestOneInput"))
                        .findFirst()
                        .orElseThrow();
        boolean takesBytes = test.getParameterTypes()[0] == byte[].class;
        for (String file : Arrays.copyOfRange(args, 1, args.length)) {
            byte[] bytes = Files.readAllBytes(Path.of(file));
            try {
                test.invoke(null, takesBytes ? bytes : FuzzedDataProviderImpl.withJavaData(bytes));
            } catch (InvocationTargetException finding) {
                // What the input has covered counts all the same.
            }
        }
    }
}
