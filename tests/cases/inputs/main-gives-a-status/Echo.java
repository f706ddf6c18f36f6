public class Echo {
    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("usage: echo TEXT");
            System.exit(2);
        }
        System.out.println(args[0]);
    }
}
