/** Two postconditions that read past an array: one by its own mistake, one by the code's. */
public class Shelf {
    //@ requires items.length > 0;
    //@ ensures \result == items[0];
    //@ ensures (\forall int i; 0 <= i && i <= items.length; items[i] == \old(items[i]));
    public static int first(int[] items) {
        return items[0];
    }

    //@ requires items.length > 0;
    //@ ensures items[\result] == items[items.length - 1];
    public static int lastIndex(int[] items) {
        return items.length;
    }
}
