/** The contract of {@code Cipher}. */
public final class CipherHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.lastText()));
    }

    private static boolean check(int shift, String text) {
        if (!(0 <= shift && shift < 26)) {
            return false;
        }
        Tally.countCalls(2);
        String encoded = new Cipher(shift).encode(text);
        ensure(encoded.length() == text.length());
        for (int i = 0; i < text.length(); i++) {
            char plain = text.charAt(i);
            boolean isLetter = 'a' <= plain && plain <= 'z';
            ensure(encoded.charAt(i) == (isLetter ? 'a' + (plain - 'a' + shift) % 26 : plain));
        }
        return true;
    }
}
