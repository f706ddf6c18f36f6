public class Constants {
    static final class Colour {
        static final Colour RED = new Colour(1);
        static final Colour BLACK = new Colour(0);
        static final Colour NONE = null;
        private static final Colour HIDDEN = new Colour(-1);

        private final int light;

        private Colour(int light) {
            this.light = light;
        }

        int darkness() {
            return 100 / light; // finds exception
        }

        int neverHidden() {
            return 100 / (light + 1);
        }
    }

    static final class Registry {
        static final Registry INSTANCE = new Registry();

        private int entries;

        private Registry() {}

        int register() {
            return 100 / (3 - ++entries); // finds exception
        }
    }

    interface Rule {
        Rule KEEP = number -> number;
        Rule DROP = number -> 0;

        int apply(int number);
    }

    static int invert(Rule rule) {
        return 100 / rule.apply(1); // finds exception
    }
}
