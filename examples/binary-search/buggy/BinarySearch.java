public class BinarySearch {
    /** An index at which the key stands, or -1 if there is none. */
    /*@ requires (\forall int i; 0 < i < sorted.length; sorted[i - 1] <= sorted[i]);
      @ ensures -1 <= \result < sorted.length;
      @ ensures \result >= 0 ==> sorted[\result] == key;
      @ ensures \result == -1 ==> !(\exists int i; 0 <= i < sorted.length; sorted[i] == key);
      @*/
    public static int indexOf(int[] sorted, int key) {
        int low = 0;
        int high = sorted.length - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < key) {
                low = middle + 1;
            } else if (sorted[middle] > key) {
                high = middle - 1;
            } else {
                return middle;
            }
        }
        return -1;
    }
}
