public class Reverse {
    /*@ ensures (\forall int i; 0 <= i < values.length;
      @         values[i] == \old(values[values.length - 1 - i]));
      @*/
    public static void inPlace(int[] values) {
        int last = values.length - 1;
        for (int i = 0; i < last / 2; i++) {
            int saved = values[i];
            values[i] = values[last - i];
            values[last - i] = saved;
        }
    }
}
