import java.nio.charset.StandardCharsets;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles a Java source with Janino. The compiled code never runs. */
public final class JaninoDriver {
    private JaninoDriver() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            new SimpleCompiler().cook(new String(input, StandardCharsets.UTF_8));
        } catch (CompileException invalid) {
            // Refusing a program is a compiler's job too.
        }
    }
}
