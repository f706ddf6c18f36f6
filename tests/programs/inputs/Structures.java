import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;

public class Structures {
    sealed interface Shape permits Circle, Square, Dot {}

    record Circle(int radius) implements Shape {}

    record Square(int side) implements Shape {}

    enum Dot implements Shape {
        ONLY
    }

    record Tree(int key, List<Tree> children) {}

    /*@ nullable_by_default @*/ record Link(int key, Link next) {}

    record Pair<A, B>(A first, B second) {}

    static void refuse(List<? extends Shape> shapes) {
        if (shapes.size() == 2 && shapes.get(0) instanceof Square && shapes.get(1) == Dot.ONLY) {
            throw new Error(); // finds exception
        }
    }

    static void climb(Tree tree) {
        if (!tree.children().isEmpty() && tree.children().get(0).key() == 5) {
            throw new Error(); // finds exception
        }
    }

    static void follow(Link link) {
        if (link.next() != null && link.next().next() != null) {
            throw new Error(); // finds exception
        }
    }

    static int lengths(Pair<String, Pair<Long, int[]>> pair) {
        return pair.first().length() + pair.second().second()[0]; // finds exception
    }

    static <T extends Comparable<? super T>> T largest(Collection<T> all, T[] more) {
        Collections.addAll(all, more);
        return Collections.max(all); // finds exception
    }

    static <T extends CharSequence> char initial(Optional<T> name) {
        return name.isPresent() ? name.get().charAt(0) : '?'; // finds exception
    }

    static void balance(Map<String, Set<Integer>> groups) {
        if (groups.size() > 1) {
            throw new Error(); // finds exception
        }
    }

    static void pick(List<Integer> list) {}

    static void pick(Collection<Integer> collection) {
        if (collection instanceof List) {
            throw new Error(); // finds exception
        }
    }

    static int describe(Object anything, Number number) {
        return anything instanceof String && number instanceof Double ? 1 / 0 : 0; // finds exception
    }

    static long narrow(BigInteger number) {
        return number.longValueExact(); // finds exception
    }

    static BigDecimal cents(BigDecimal amount) {
        return amount.setScale(2); // finds exception
    }

    static LocalDate anniversary(LocalDate date) {
        return LocalDate.of(2001, date.getMonth(), date.getDayOfMonth()); // finds exception
    }

    static long perSecond(Duration duration) {
        return 60 / duration.getSeconds(); // finds exception
    }

    static int header(InputStream in, BufferedReader names) throws IOException {
        return in.read() == 42 ? names.readLine().length() : 0; // finds exception
    }

    static <T extends Comparable<T>> boolean neverMixed(SortedSet<T> set, T one, Comparable<T> other) {
        return set.add(one) && other.compareTo(one) > 0;
    }

    static void neverNull(List<String[]> rows, Map<Circle, List<Link>> links) {
        rows.forEach(row -> List.of(row));
        links.forEach((circle, list) -> list.add(new Link(circle.radius() + List.copyOf(list).size(), null)));
    }

    static void needsThreads(int count, List<Thread> threads) {} // notes skipped

    static final class Locked { private Locked() {} }

    static void needsAConstructor(Optional<Locked> plugin) {} // notes skipped
}
