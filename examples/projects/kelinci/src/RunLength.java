public class RunLength {
    /** The length of the text that "RLE1" and then pairs of a count and a character stand for. */
    public static int expandedLength(byte[] packed) {
        if (packed.length < 4 || !new String(packed, 0, 4).equals("RLE1")) {
            return 0;
        }
        StringBuilder text = new StringBuilder();
        for (int at = 4; at + 1 < packed.length; at += 2) {
            text.append(String.valueOf((char) packed[at + 1]).repeat(packed[at]));
        }
        return text.length();
    }
}
