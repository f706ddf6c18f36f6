public class Bill {
    //@ requires 0 <= cents && cents <= 1000000;
    //@ requires 1 <= guests && guests <= 40;
    //@ requires 0 <= children && children <= guests;
    public static int share(int cents, int guests, int children) {
        return 0;
    }
}
