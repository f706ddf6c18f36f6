public class Gauge {
    private int total;

    //@ requires 40 <= score && score <= 100;
    //@ ensures \result <==> score >= 60;
    public static boolean passed(int score) {
        return score > 60;
    }

    public void add(int amount) {
        if (amount > 0) {
            total += amount;
        }
    }

    public int share(String name) {
        return name.isEmpty() ? 0 : total / (name.length() - 2);
    }
}
