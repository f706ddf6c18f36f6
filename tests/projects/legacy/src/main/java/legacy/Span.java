package legacy;

import com.google.auto.value.AutoValue;

@AutoValue
public abstract class Span {
    public abstract int days();

    //@ requires length >= 0;
    //@ ensures \result.days() == length;
    public static Span of(int length) {
        return new AutoValue_Span(length);
    }

    //@ ensures \result.charAt(0) == 0x434;
    public String unit() {
        return Words.day();
    }

    //@ requires amount >= 0;
    public int perDay(int amount) {
        return amount / days();
    }
}
