import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;

public class KelinciDriverMain {
    public static void main(String[] args) throws IOException, InterruptedException {
        try (DataInputStream in = new DataInputStream(new FileInputStream(args[0]))) {
            int cents = in.readInt();
            int guests = in.readInt();
            int children = in.readInt();
            String command = "runrac JMLDriver " + cents + " " + guests + " " + children;
            ProcessBuilder check = new ProcessBuilder("sh", "-c", command);
            if (check.directory(new File("jml")).start().waitFor() == 0) {
                Bill.share(cents, guests, children);
            }
        }
    }
}
