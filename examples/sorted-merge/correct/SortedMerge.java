public class SortedMerge {
    /** All the elements of two sorted arrays, in order. */
    /*@ requires left.length <= 100 && right.length <= 100;
      @ requires (\forall int i; 0 < i < left.length; left[i - 1] <= left[i]);
      @ requires (\forall int i; 0 < i < right.length; right[i - 1] <= right[i]);
      @ ensures \result.length == left.length + right.length;
      @ ensures (\forall int i; 0 < i < \result.length; \result[i - 1] <= \result[i]);
      @ ensures (\forall int i; 0 <= i < \result.length;
      @         (\num_of int j; 0 <= j < \result.length; \result[j] == \result[i])
      @             == (\num_of int j; 0 <= j < left.length; left[j] == \result[i])
      @                 + (\num_of int j; 0 <= j < right.length; right[j] == \result[i]));
      @*/
    public static int[] merge(int[] left, int[] right) {
        int[] merged = new int[left.length + right.length];
        int l = 0;
        int r = 0;
        for (int i = 0; i < merged.length; i++) {
            if (r == right.length || (l < left.length && left[l] <= right[r])) {
                merged[i] = left[l++];
            } else {
                merged[i] = right[r++];
            }
        }
        return merged;
    }
}
