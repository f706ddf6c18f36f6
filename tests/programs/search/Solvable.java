public class Solvable {
    public enum Mode {
        SLOW,
        FAST
    }

    private /*@ spec_public @*/ int uses;

    //@ requires scrambled(serial) == 0x5EED1234;
    public Solvable(int serial) {}

    //@ requires mode == Mode.FAST && (code ^ (code >>> 9) ^ (code << 3)) == 0xDE900C32;
    //@ requires uses >= 0;
    public void use(/*@ nullable @*/ Mode mode, int code) {}

    /*@ requires text.length() == 6 && text.startsWith("k-");
      @ requires hash(text) == 1405060811;
      @*/
    public static void loop(String text) {}

    /*@ requires grid.length == 2 && grid[0].length == 3 && grid[1].length == 3;
      @ requires 0 <= at && at < 3;
      @ requires (grid[1][at] ^ grid[1][at] << 7) == 0x7B1D2E43 && (grid[0][2 - at] ^ grid[1][at]) == 991;
      @*/
    public static void rows(int[][] grid, int at) {}

    /*@ requires key > 0;
      @ also
      @ old long mixed = key ^ key << 17 ^ key >>> 3;
      @ requires key < 0 && mixed == 0xF6534C31231736B9L && \java_math(key * 3 / 3) != 1;
      @*/
    public static void rareCase(long key) {}

    private static /*@ spec_public pure @*/ int scrambled(int value) {
        value ^= value << 13;
        value ^= value >>> 17;
        return value ^ value << 5;
    }

    private static /*@ spec_public pure @*/ int hash(String text) {
        int hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = hash << 7 ^ hash >>> 3 ^ text.charAt(i);
        }
        return hash;
    }
}
