import java.util.ArrayList;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/** Frames, where an old object goes to a library. */
public class Handed {
    static /*@ pure @*/ long onlyReads(Date day, List<String> names) {
        long total = day.getTime();
        for (String name : names) {
            total += String.format("%s %s", name, names).length();
        }
        return total + new Random(1).nextInt();
    }

    static /*@ pure @*/ int draws(Random random) { // notes unchecked
        return random.nextInt();
    }

    static /*@ pure @*/ void fillsAnArgument(List<String> names, String[] into) { // finds frame
        new ArrayList<>(names).toArray(into);
    }

    static /*@ pure @*/ int isSeenOnlyByTheChecks(Random random) {
        /*@ non_null @*/ Random same = random;
        //@ assert same == random;
        return 0;
    }

    static class Dice {
        private final Random random = new Random(1);
        private final Iterator<Integer> faces = List.of(1).iterator();

        //@ assignable random;
        int roll() {
            return random.nextInt(6);
        }

        /*@ pure @*/ boolean hasFaces() {
            return faces.hasNext();
        }
    }

    static class Bag extends ArrayList<Integer> {
        private static final long serialVersionUID = 1;

        /*@ pure @*/ void grows() { // notes unchecked
            add(1);
        }
    }
}
