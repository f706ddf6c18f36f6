package shop.orders;

import java.util.ResourceBundle;
import lombok.Getter;
import lombok.Synchronized;
import org.apache.commons.lang3.StringUtils;
import shop.money.Money;

public class Order {
    @Getter private /*@ spec_public @*/ int items;

    //@ public invariant 0 <= items && items <= Limits.LARGEST_ORDER;

    //@ requires line.quantity() > 0 && items + line.quantity() <= Limits.LARGEST_ORDER;
    @Synchronized
    public void add(Line line) {
        items += line.quantity();
        //@ assert items > 0;
        if (line.gift()) {
            items++;
        }
    }

    //@ requires price.cents() <= 1000;
    //@ ensures \result.cents() == price.cents() * items;
    public Money total(Money price) {
        return Money.of(price.cents() * items);
    }

    //@ ensures \result.startsWith("Order ");
    public String title() {
        String word = ResourceBundle.getBundle("shop.orders.words").getString("order");
        return StringUtils.capitalize(word) + " of " + items;
    }
}
