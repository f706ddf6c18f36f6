import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

public class KelinciDriverMain {
    public static void main(String[] args) throws IOException {
        RunLength.expandedLength(Files.readAllBytes(Paths.get(args[0])));
    }
}
