class Members {
    private boolean isOpen;

    //@ ghost int openings;
    //@ model boolean closed;
    //@ represents closed = !isOpen;
    //@ invariant openings == 0 ==> closed;

    void open() {
        isOpen = true;
        //@ set openings = 1;
    }
}
