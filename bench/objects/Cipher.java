/** Shifts the small letters of a text, and leaves the rest. */
public final class Cipher {
    private final /*@ spec_public @*/ int shift;

    //@ public invariant 0 <= shift && shift < 26;

    //@ requires 0 <= shift && shift < 26;
    //@ ensures this.shift == shift;
    public Cipher(int shift) {
        this.shift = shift;
    }

    /*@ ensures \result.length() == text.length();
      @ ensures (\forall int i; 0 <= i && i < text.length();
      @     \result.charAt(i) == ('a' <= text.charAt(i) && text.charAt(i) <= 'z'
      @         ? 'a' + (text.charAt(i) - 'a' + shift) % 26 : text.charAt(i)));
      @*/
    public String encode(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'a' && letters[i] <= 'z') {
                int shifted = letters[i] + shift;
                letters[i] = (char) (shifted > 'z' ? shifted - 26 : shifted);
            }
        }
        return new String(letters);
    }
}
