public class Slow {
    //@ requires 0 <= n && n <= 3000000;
    public static int fillsThenComparesAllPairs(int n) {
        int[] values = new int[n];
        for (int i = 0; i < n; i++) {
            values[i] = i * 31 % 17;
        }
        int equal = 0;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) {
                equal += values[i] == values[j] ? 1 : 0;
            }
        }
        return equal;
    }
}
