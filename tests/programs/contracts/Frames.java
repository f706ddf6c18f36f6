import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class Frames {
    static class Cell {
        int value;
        int reads;

        //@ assignable this.value;
        void set(int value) {
            this.value = value;
        }

        //@ assignable value; // notes unchecked
        void namesTheParameter(int value) {
            this.value = value;
        }

        /*@ pure @*/ int get() { // finds frame
            reads++;
            return value;
        }

        //@ assignable \nothing;
        void changesBack() {
            value++;
            value--;
        }

        //@ assignable this.*;
        void clear() {
            value = reads = 0;
        }

        //@ assignable other.value; // finds frame
        void give(Cell other) {
            other.value = value;
            value = 0;
        }
    }

    static class Grouped {
        //@ model JMLDataGroup state;
        /*@ spec_public, nullable @*/ private String name; //@ in state;
        int uses;

        //@ assignable state; // finds frame
        void rename(String name) {
            uses += name.length();
            this.name = name;
        }

        //@ assignable state;
        void forget() {
            name = name == null ? "" : null;
        }
    }

    static class Clock {
        static int ticks;
        static int alarms;

        //@ assignable Clock.*;
        static void both() {
            ticks = 1;
            alarms = 1;
        }

        //@ assignable ticks; // finds frame
        static void tick() {
            ticks = 2;
            alarms = 2;
        }
    }

    //@ requires 0 <= from <= to < a.length;
    //@ assignable a[from .. to];
    static void fill(int[] a, int from, int to) {
        Arrays.fill(a, from, to + 1, 7);
    }

    //@ requires 0 <= from <= to < a.length - 1;
    //@ assignable a[from .. to]; // finds frame
    static void overfill(int[] a, int from, int to) {
        Arrays.fill(a, from, to + 2, 7);
    }

    //@ assignable a[at], a[5 .. 2];
    static void outOfRangeDenotesNothing(long[] a, int at) {
        if (0 <= at && at < a.length) {
            a[at] = 1;
        }
    }

    //@ assignable \nothing; // finds frame
    static void sorts(int[] a) {
        Arrays.sort(a);
    }

    //@ requires a.length == b.length;
    //@ modifies b[*];
    static void copies(char[] a, char[] b) {
        System.arraycopy(a, 0, b, 0, a.length);
    }

    //@ assignable cells[*].value;
    static void zero(Cell[] cells) {
        for (Cell cell : cells) {
            cell.value = 0;
        }
    }

    //@ ensures \fresh(\result);
    static /*@ pure @*/ Cell newObjectsAreExempt(int[] a) {
        int[] copy = a.clone();
        Arrays.fill(copy, 1);
        List<Integer> list = new ArrayList<>();
        list.add(1);
        Cell cell = new Cell();
        cell.value = copy.length;
        return cell;
    }

    //@ ensures \fresh(\result); // finds postcondition
    static int[] trimmed(int[] a) {
        return a.length < 2 ? a : Arrays.copyOf(a, 1);
    }

    static /*@ pure @*/ int drains(List<Integer> list) { // finds frame
        return list.isEmpty() ? 0 : list.remove(0);
    }

    //@ ensures \not_modified(cell.reads);
    //@ ensures \not_modified(cell.value, a[*]); // finds postcondition
    static void touches(Cell cell, byte[] a) {
        if (a.length > 1) {
            a[1] = 9;
        }
    }

    /*@ requires flag;
      @ assignable cell.value;
      @ also
      @ requires !flag;
      @ assignable \nothing;
      @*/
    static void byCase(Cell cell, boolean flag) {
        cell.value += flag ? 1 : 0;
    }

    static class Bag {
        final List<String> items = new ArrayList<>();
        int[] buffer = new int[1];

        //@ assignable \nothing;
        Bag() {
            buffer[0] = 1;
        }

        //@ assignable items;
        void add(String item) {
            items.add(item);
        }

        //@ assignable buffer;
        void replace() {
            buffer = new int[2];
            buffer[1] = 5;
        }
    }

    //@ requires a.length > 1;
    static void loopFrames(int[] a) {
        //@ loop_writes i, a[*];
        for (int i = 0; i < a.length; i++) {
            a[i] = 0;
        }
        //@ loop_writes i, a[0]; // finds frame
        for (int i = 0; i < a.length; i++) {
            a[i] = 1;
        }
    }
}
