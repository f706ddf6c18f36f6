import edu.berkeley.cs.jqf.fuzz.Fuzz;
import java.lang.invoke.VarHandle;

/** The contract of {@code Link}. */
public final class LinkHarness extends Harness {
    private static final VarHandle CHANNELS = intField(Link.class, "channels");

    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.lastInts()));
    }

    @Fuzz
    public void zest(int[] messages) {
        admit(check(messages));
    }

    private static boolean check(int[] messages) {
        Link link = new Link();
        for (int message : messages) {
            link.receive(message);
            ensure(0 <= (int) CHANNELS.get(link));
        }
        return true;
    }
}
