class Body {
    static int countDown(int n) {
        //@ assume n >= 0;
        //@ maintaining n >= 0;
        //@ decreases n;
        while (n > 0) {
            n--;
        }
        //@ assert n == 0;
        return n;
    }
}
