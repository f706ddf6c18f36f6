package shop.money;

import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Value;

@Value
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public class Money {
    /*@ spec_public @*/ long cents;

    //@ public invariant cents >= 0;

    //@ requires 0 <= cents && cents <= 1_000_000;
    //@ ensures \result.cents() == cents;
    public static Money of(long cents) {
        return new Money(cents);
    }

    //@ requires 0 <= percent && percent <= 100 && cents <= 1_000_000;
    //@ ensures \result.cents() == cents * percent / 100;
    public Money share(int percent) {
        return new Money(cents / 100 * percent);
    }
}
