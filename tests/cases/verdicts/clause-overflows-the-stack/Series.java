public class Series {
    /*@ requires 0 <= n;
      @ ensures \result >= n;
      @ public model static pure long triangle(int n) {
      @     if (n == 0) return 0;
      @     return n + triangle(n - 1);
      @ }
      @*/

    //@ requires 1 <= n && n <= 20;
    public static long sum(int n) {
        long sum = 0;
        //@ maintaining i >= 1;
        //@ maintaining sum == triangle(i - 1);
        for (int i = 1; i <= n && i > -3; i--) {
            sum += i;
        }
        return sum;
    }
}
