public class Scrolling {
    /** The offset nearest to the wanted one that does not scroll past either end of the page. */
    /*@ requires pageHeight >= 0 && windowHeight > 0;
      @ old int overhang = pageHeight - windowHeight;
      @ ensures wanted < 0 || overhang < 0 ==> \result == 0;
      @ ensures 0 <= wanted <= overhang ==> \result == wanted;
      @ ensures 0 <= overhang < wanted ==> \result == overhang;
      @*/
    public static int offset(int wanted, int pageHeight, int windowHeight) {
        int lastOffset = pageHeight - windowHeight;
        return clamp(wanted, 0, lastOffset);
    }

    //@ requires low <= high;
    //@ ensures \result == (value < low ? low : value > high ? high : value);
    private static int clamp(int value, int low, int high) {
        return Math.max(low, Math.min(value, high));
    }
}
