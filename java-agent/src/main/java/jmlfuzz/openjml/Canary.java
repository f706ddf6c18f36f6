package jmlfuzz.openjml;

/** Tests an OpenJML installation. Compiled by it, this must accept only a positive argument. */
final class Canary {
    private Canary() {}

    public static void main(String[] args) {
        sing(Integer.parseInt(args[0]));
    }

    /*@ requires notes > 0; @*/
    static void sing(int notes) {}
}
