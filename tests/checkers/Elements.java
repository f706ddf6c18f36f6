class Elements {
    //@ requires \nonnullelements(names);
    //@ assignable counts[*];
    //@ ensures (\forall int i; 0 <= i < counts.length; counts[i] == \old(counts[i]) / 2);
    static void halve(int[] counts, String[] names) {
        for (int i = 0; i < counts.length; i++) {
            counts[i] /= 2;
        }
    }
}
