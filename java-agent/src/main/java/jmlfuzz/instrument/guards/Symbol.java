package jmlfuzz.instrument.guards;

import java.util.List;
import jmlfuzz.link.Json;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.BasicValue;

/** A value in a frame that is known in terms of the method's parameters. */
final class Symbol extends BasicValue {
    final Term term;

    Symbol(Type type, Term term) {
        super(type);
        this.term = term;
    }

    /** Null unless the value is known. */
    static Term termOf(BasicValue value) {
        return value instanceof Symbol known ? known.term : null;
    }

    /**
     * A variant of the Rust type {@code GuardTerm}.
     *
     * @param number an integer, the bits of a double, or the index of a parameter
     */
    record Term(String kind, long number, List<Term> operands) {
        static final String INTEGER = "integer";

        /** The result of {@code lcmp} and its like, which only a jump uses. */
        static final String ORDER = "order";

        static Term leaf(String kind, long number) {
            return new Term(kind, number, List.of());
        }

        static Term of(String kind, Term... operands) {
            return new Term(kind, 0, List.of(operands));
        }

        boolean isInteger() {
            return kind.equals(INTEGER);
        }

        Json toJson() {
            List<Json> inner = operands.stream().map(Term::toJson).toList();
            return new Json().put("kind", kind).put("number", number).put("operands", inner);
        }
    }
}
