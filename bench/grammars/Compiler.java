import java.util.ArrayList;
import java.util.List;

/** Compiles the language of script.json for a stack machine. */
public final class Compiler {
    private final String script;
    private final List<String> code = new ArrayList<>();
    private int at;

    private Compiler(String script) {
        this.script = script + "}";
    }

    public static List<String> compile(String script) {
        Compiler compiler = new Compiler(script);
        compiler.statements();
        return compiler.code;
    }

    private void statements() {
        while (!accept("}")) {
            if (accept("if(")) {
                guarded(false);
            } else if (accept("while(")) {
                guarded(true);
            } else {
                String name = script.substring(at, at + 1);
                at += "x=".length();
                sum();
                accept(";");
                code.add("store " + name);
            }
        }
    }

    private void guarded(boolean loops) {
        final int start = code.size();
        sum();
        accept("){");
        int jump = code.size();
        code.add("");
        statements();
        if (loops) {
            boolean isIdle = code.size() == jump + 1 || code.get(jump + 1).isEmpty();
            code.add((isIdle ? "spin " : "jump ") + start);
        }
        code.set(jump, "unless " + code.size());
    }

    private void sum() {
        term();
        while (accept("+") || accept("-")) {
            String operation = script.charAt(at - 1) == '+' ? "add" : "subtract";
            term();
            code.add(operation);
        }
    }

    private void term() {
        if (accept("-")) {
            negation();
        } else if (accept("(")) {
            sum();
            accept(")");
        } else if (accept("max(")) {
            call();
        } else {
            char next = script.charAt(at++);
            code.add((Character.isDigit(next) ? "push " : "load ") + next);
        }
    }

    private void negation() {
        if (Character.isDigit(script.charAt(at))) {
            code.add("push " + -Integer.parseInt(script.substring(at, ++at)));
        } else {
            term();
            code.add("negate");
        }
    }

    private void call() {
        List<Integer> ends = new ArrayList<>();
        do {
            sum();
            ends.add(code.size());
        } while (accept(","));
        accept(")");
        code.add("max " + ends.size() + " after " + ends.get(0));
    }

    private boolean accept(String wanted) {
        boolean found = script.startsWith(wanted, at);
        at += found ? wanted.length() : 0;
        return found;
    }
}
