package shop.money;

public abstract class Fee {
    protected abstract int cents();

    public boolean isCoveredBy(int paid) {
        return paid >= cents();
    }
}
