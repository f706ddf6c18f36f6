package four;

public class Whole {
    public static int percent() {
        return 100;
    }
}
