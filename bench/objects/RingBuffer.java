/** A queue in an array of a fixed size. */
public class RingBuffer {
    private final /*@ spec_public @*/ int[] items;
    private /*@ spec_public @*/ int head;
    private /*@ spec_public @*/ int size;

    //@ public invariant 0 <= head && head < items.length;
    //@ public invariant 0 <= size && size <= items.length;

    //@ requires 1 <= capacity && capacity <= 64;
    //@ ensures items.length == capacity && size == 0;
    public RingBuffer(int capacity) {
        items = new int[capacity];
    }

    //@ assignable size, items[*];
    //@ ensures \result <==> \old(size) < items.length;
    //@ ensures size == (\result ? \old(size) + 1 : \old(size));
    //@ ensures \result ==> items[(head + size - 1) % items.length] == item;
    public boolean offer(int item) {
        if (size == items.length) {
            return false;
        }
        int tail = head + size++;
        items[tail < items.length ? tail : tail - items.length] = item;
        return true;
    }

    //@ requires size > 0;
    //@ assignable head, size;
    //@ ensures \result == \old(items[head]) && size == \old(size) - 1;
    public int take() {
        int item = items[head++];
        if (head == items.length) {
            head = 0;
        }
        size--;
        return item;
    }

    //@ requires 0 <= index && index < size;
    //@ ensures \result == items[(head + index) % items.length];
    public /*@ pure @*/ int get(int index) {
        return items[(head + index) % items.length];
    }
}
