import java.util.*;

/** A class with a public API, and with each kind of member that a test should prefer or shun. */
public class Crate implements Iterable<Integer> {
    private final List<Integer> weights = new ArrayList<>();

    public Crate() {}

    /** @throws IllegalArgumentException if the weight is not positive */
    public void add(String label, boolean isFragile, char shelf, int weight) {
        weights.add(checked(weight));
    }

    static int checked(int weight) {
        if (weight <= 0) {
            throw new IllegalArgumentException();
        }
        return weight;
    }

    static int unused(int weight) {
        return weight * 2;
    }

    @Deprecated
    public int getCount() {
        return weights.size();
    }

    @Override
    public Iterator<Integer> iterator() {
        return Collections.unmodifiableList(weights).iterator();
    }

    public static Object seal(int number) {
        return new Object() {
            @Override
            public String toString() {
                return "seal " + number;
            }
        };
    }

    public static void inspect() {}

    public static int postage(int zone) {
        return Tariff.of(zone);
    }
}
