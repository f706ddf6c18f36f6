public class WordCount {
    /** The number of words in a text whose words are separated by spaces. */
    /*@ ensures \result == (\num_of int i; 0 <= i < text.length();
      @         text.charAt(i) != ' ' && (i == 0 || text.charAt(i - 1) == ' '));
      @*/
    public static int count(String text) {
        int words = 0;
        boolean inWord = false;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != ' ') {
                inWord = true;
            } else {
                words++;
                inWord = false;
            }
        }
        return inWord ? words + 1 : words;
    }
}
