class Cases {
    /*@ normal_behavior
      @   requires divisor != 0;
      @   ensures \result * divisor <= amount || amount < 0;
      @ also exceptional_behavior
      @   requires divisor == 0;
      @   signals (ArithmeticException e) e != null;
      @*/
    static long share(long amount, int divisor) {
        return amount / divisor;
    }
}
