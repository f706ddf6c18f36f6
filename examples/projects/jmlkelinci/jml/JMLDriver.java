public class JMLDriver {
    public static void main(String[] args) {
        Bill.share(Integer.parseInt(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    }
}
