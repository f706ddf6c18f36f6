class TwoRuns {
    //@ relates \result <= \other(\result) \given income <= \other(income);
    //@ determines \result \by income;
    static int tax(int income, int secret) {
        return income / 4;
    }
}
