public class Sizes {
    public enum Size { SMALL, LARGE }

    public static Size parse(String name) {
        return Size.valueOf(name);
    }
}
