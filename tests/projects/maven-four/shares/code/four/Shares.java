package four;

public class Shares {
    public static int each(int people) {
        return Whole.percent() / people;
    }
}
