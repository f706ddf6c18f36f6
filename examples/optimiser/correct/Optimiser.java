import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replaces each variable whose value is a plain number by that number. */
public final class Optimiser {
    private Optimiser() {}

    // The precondition is the grammar in script.json, whose scripts declare all that they use.
    //@ ensures Interpreter.run(\result).equals(Interpreter.run(script));
    public static String optimise(String script) {
        List<String> tokens = new ArrayList<>(Interpreter.tokens(script));
        Deque<Map<String, String>> scopes = new ArrayDeque<>(List.of(new HashMap<>()));
        for (int at = 0; at < tokens.size(); at++) {
            switch (tokens.get(at)) {
                case "{" -> scopes.push(new HashMap<>(scopes.peek()));
                case "}" -> scopes.pop();
                case "print" -> at = propagate(tokens, at + 1, scopes.peek());
                case "let" -> at = declare(tokens, at + 1, scopes.peek());
                default -> {
                    Map<String, String> inBody = new HashMap<>(scopes.peek());
                    inBody.remove(tokens.get(at + 3));
                    at = propagate(tokens, at + 6, inBody);
                }
            }
        }
        return String.join(" ", tokens.subList(0, tokens.size() - 1));
    }

    private static int declare(List<String> tokens, int at, Map<String, String> numbers) {
        int end = propagate(tokens, at + 2, numbers);
        String value = tokens.get(at + 2);
        if (end == at + 3 && Character.isDigit(value.charAt(0))) {
            numbers.put(tokens.get(at), value);
        } else {
            numbers.remove(tokens.get(at));
        }
        return end;
    }

    /** Works up to the end of a statement, and gives the index of that. */
    private static int propagate(List<String> tokens, int first, Map<String, String> numbers) {
        int at = first;
        for (; !tokens.get(at).equals(";"); at++) {
            tokens.set(at, numbers.getOrDefault(tokens.get(at), tokens.get(at)));
        }
        return at;
    }
}
