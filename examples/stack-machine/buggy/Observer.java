/** Sees everything but the values of secrets. */
public final class Observer {
    private Observer() {}

    public static /*@ pure @*/ boolean confuses(Instruction[] one, Instruction[] other) {
        boolean alike = one.length == other.length;
        for (int i = 0; alike && i < one.length; i++) {
            alike = one[i].op() == other[i].op() && confuses(operand(one[i]), operand(other[i]));
        }
        return alike;
    }

    /** A machine that has refused an instruction leaves no memory to look at. */
    public static /*@ pure @*/ boolean learnsNothing(
            /*@ nullable @*/ Memory one, /*@ nullable @*/ Memory other) {
        return one == null
                || other == null
                || (confuses(one.first(), other.first()) && confuses(one.second(), other.second()));
    }

    private static boolean confuses(Word one, Word other) {
        return one.secret() ? other.secret() : one.equals(other);
    }

    private static Word operand(Instruction instruction) {
        return new Word(instruction.value(), instruction.secret());
    }
}
