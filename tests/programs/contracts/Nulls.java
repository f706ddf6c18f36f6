import java.util.List;

/** What a modifier about null speaks of, by where it stands. */
public class Nulls {
    @interface Nullable {}

    static int onlyTheTypeArgument(List</*@ nullable @*/ String> names) {
        return names.size();
    }

    static int primitivesHaveNoOtherReading(/*@ nullable @*/ int[] counts) {
        return counts.length; // finds exception
    }

    static int anAnnotationSpeaksOfTheArray(@Nullable String[] names) {
        return names == null || names.length == 0 ? 0 : names[0].length();
    }

    //@ requires rows.length > 0;
    static int secondBrackets(String[] /*@ nullable @*/ [] rows) {
        return rows[0].length; // finds exception
    }

    static /*@ non_null @*/ String[] generationsDisagreeOnElements() {
        return new String[1];
    }

    static int elementsOfAnArgument(/*@ non_null @*/ String /*@ non_null @*/ [] names) {
        return names.length;
    }

    static int passesANullElement() {
        return elementsOfAnArgument(new String[1]); // finds precondition
    }

    static int laterAssignment(int turns) {
        /*@ non_null @*/ String first = "a", last = first; // finds null
        if (turns == 3) {
            last = null;
        }
        return last == null ? first.length() : 0;
    }
}
