import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Runs the language of script.json, and gives what a script prints. */
final class Interpreter {
    private final List<String> tokens;
    private final List<Integer> printed = new ArrayList<>();
    private int at;

    private Interpreter(String script) {
        tokens = tokens(script);
    }

    static List<String> tokens(String script) {
        return List.of((script + " }").replaceAll("[();]", " $0 ").trim().split(" +"));
    }

    static /*@ pure @*/ List<Integer> run(String script) {
        Interpreter interpreter = new Interpreter(script);
        interpreter.block(Map.of());
        return interpreter.printed;
    }

    /** A variable is held as a function that ignores its argument. */
    private void block(Map<String, IntUnaryOperator> outer) {
        Map<String, IntUnaryOperator> names = new HashMap<>(outer);
        for (String word = next(); !word.equals("}"); word = next()) {
            if (word.equals("{")) {
                block(names);
            } else if (word.equals("print")) {
                printed.add(sum(names, "").applyAsInt(0));
            } else {
                String name = next();
                String parameter = word.equals("fun") ? tokens.get(at + 1) : "";
                at += parameter.isEmpty() ? 1 : 4;
                names.put(name, sum(names, parameter));
            }
        }
    }

    /** The sum as a function of the parameter. The token that ends it is read too. */
    private IntUnaryOperator sum(Map<String, IntUnaryOperator> names, String parameter) {
        IntUnaryOperator term = term(names, parameter);
        if (!next().equals("+")) {
            return term;
        }
        IntUnaryOperator rest = sum(names, parameter);
        return x -> term.applyAsInt(x) + rest.applyAsInt(x);
    }

    private IntUnaryOperator term(Map<String, IntUnaryOperator> names, String parameter) {
        String word = next();
        if (Character.isDigit(word.charAt(0))) {
            return x -> Integer.parseInt(word);
        } else if (word.equals(parameter)) {
            return x -> x;
        } else if (!tokens.get(at).equals("(")) {
            return names.get(word);
        }
        at++;
        return names.get(word).compose(sum(names, parameter));
    }

    private String next() {
        return tokens.get(at++);
    }
}
