import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Prints how many of the files in a folder javac compiles, each on its own. */
public final class CountCompiling {
    private CountCompiling() {}

    /** Takes the folder of the files, and one to work in. */
    public static void main(String[] folders) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, null, null);
        Path source = Path.of(folders[1], "Program.java");
        List<String> options = List.of("-proc:none", "-d", folders[1]);
        int count = 0;
        try (Stream<Path> texts = Files.list(Path.of(folders[0]))) {
            for (Path text : texts.toList()) {
                Files.write(source, Files.readAllBytes(text));
                var unit = files.getJavaFileObjects(source);
                if (javac.getTask(Writer.nullWriter(), files, null, options, null, unit).call()) {
                    count++;
                }
            }
        }
        System.out.println(count);
    }
}
