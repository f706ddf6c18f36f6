package shop.orders;

public final class Limits {
    public static final int LARGEST_ORDER = ${shop.largestOrder};

    private Limits() {}

    public static int left(int items) {
        return LARGEST_ORDER - items;
    }
}
