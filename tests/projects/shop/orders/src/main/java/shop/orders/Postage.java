package shop.orders;

import shop.money.Fee;

public class Postage extends Fee {
    @Override
    protected int cents() {
        return 490;
    }
}
