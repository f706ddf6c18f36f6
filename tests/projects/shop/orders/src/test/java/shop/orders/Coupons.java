package shop.orders;

import static org.junit.jupiter.api.Assertions.assertTrue;

/** Its generators throw for some arguments, and give a coupon that breaks its contract for others. */
class Coupons {
    static Coupon forStaff() {
        return of("STAFF".repeat(3) + "-42");
    }

    static Coupon of(String code) {
        assertTrue(code.length() < 20);
        return () -> code;
    }
}
