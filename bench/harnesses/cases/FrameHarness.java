import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Frame}. */
public final class FrameHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.nextLong(), (short) bytes.nextInt()));
    }

    @Fuzz
    public void zest(int magic, long peer, short length) {
        admit(check(magic, peer, length));
    }

    private static boolean check(int magic, long peer, short length) {
        ensure(0 <= Frame.payloadLength(magic, peer, length));
        return true;
    }
}
