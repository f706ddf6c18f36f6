import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles many small programs apart from each other, at the cost of one start of javac. */
public final class CompileEach {
    private CompileEach() {}

    /** Takes folders, and compiles the src/ of each into its classes/. */
    public static void main(String[] folders) throws IOException {
        for (String folder : folders) {
            Stream<String> options = Stream.of("-g", "-d", Path.of(folder, "classes").toString());
            try (Stream<Path> sources = Files.list(Path.of(folder, "src"))) {
                String[] all =
                        Stream.concat(options, sources.map(Path::toString)).toArray(String[]::new);
                if (ToolProvider.getSystemJavaCompiler().run(null, null, null, all) != 0) {
                    System.exit(1);
                }
            }
        }
    }
}
