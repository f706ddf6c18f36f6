package shop.orders;

import shop.money.Fee;

class UnknownFee extends Fee {
    @Override
    protected int cents() {
        throw new UnsupportedOperationException();
    }
}
