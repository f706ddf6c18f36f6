import java.util.function.IntUnaryOperator;

public enum Rounding implements IntUnaryOperator {
    TENS {
        @Override
        public int applyAsInt(int amount) {
            return amount / 10 * 10;
        }
    },
    SHARES {
        @Override
        public int applyAsInt(int amount) {
            return 100 / amount;
        }
    }
}
