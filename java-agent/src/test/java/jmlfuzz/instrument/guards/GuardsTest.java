package jmlfuzz.instrument.guards;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import jmlfuzz.instrument.guards.Symbol.Term;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Type;

class GuardsTest {
    static final class Sample {
        private static boolean isOpen;

        Sample(long from, long to, double share) {
            this(from, to);
            if (share < 0 || share > 1) {
                throw new IllegalArgumentException();
            }
        }

        private Sample(long from, long to) {
            check(from >= 1000 && from + 10 < to, "from " + from);
        }

        static void check(boolean holds, String message) {
            if (!holds) {
                throw new IllegalArgumentException(message);
            }
        }

        void lengths(int[] marks, String name, int at) {
            check(name.length() <= 8, name);
            Objects.checkIndex(at, marks.length);
        }

        static void either(int a, int b) {
            check(a > 0 || b > 0, "both");
            check(a != b, "same");
        }

        static void onlyIfOpen(int n) {
            check(!isOpen || n > 0, "n");
            while (n > 5) {
                check(n-- < 100, "in a loop");
            }
        }

        static void caught(int n) {
            try {
                check(n > 0, "n");
            } catch (IllegalArgumentException handled) {
                isOpen = true;
            }
        }
    }

    private static byte[] classFile(String name) {
        if (name.startsWith("java/lang/")) {
            return null;
        }
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static String show(Term term) {
        String operands =
                term.operands().stream().map(GuardsTest::show).collect(Collectors.joining(" "));
        return switch (term.kind()) {
            case "parameter" -> "p" + term.number();
            case "integer" -> "" + term.number();
            case "float" -> "" + Double.longBitsToDouble(term.number());
            default -> term.kind() + "(" + operands + ")";
        };
    }

    private static List<String> guardsOf(String name, String descriptor) {
        Guards guards = new Guards(GuardsTest::classFile);
        List<Term> terms = guards.terms(Type.getInternalName(Sample.class), name, descriptor);
        return terms.stream().map(GuardsTest::show).toList();
    }

    @Test
    void guardsAreFollowedIntoHelpersAndOtherConstructors() {
        assertEquals(
                List.of(
                        "at-least(p0 1000)",
                        "less(add(p0 10) p1)",
                        "at-least(p2 0.0)",
                        "at-most(p2 1.0)"),
                guardsOf("<init>", "(JJD)V"));
        assertEquals(
                List.of("at-most(length(p1) 8)", "at-least(p2 0)", "less(p2 length(p0))"),
                guardsOf("lengths", "([ILjava/lang/String;I)V"));
    }

    @Test
    void onlyWhatEveryPassingCallMeetsIsAGuard() {
        assertEquals(List.of("not-equal(p0 p1)"), guardsOf("either", "(II)V"));
        assertEquals(List.of(), guardsOf("onlyIfOpen", "(I)V"));
        assertEquals(List.of(), guardsOf("caught", "(I)V"));
    }
}
