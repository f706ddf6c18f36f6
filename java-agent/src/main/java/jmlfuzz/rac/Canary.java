package jmlfuzz.rac;

/** OpenJML compiles this source, and has to accept a positive argument and reject any other. */
final class Canary {
    private Canary() {}

    public static void main(String[] args) {
        sing(Integer.parseInt(args[0]));
    }

    /*@ requires notes > 0; @*/
    static void sing(int notes) {}
}
