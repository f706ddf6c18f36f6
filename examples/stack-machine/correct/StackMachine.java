import java.util.ArrayDeque;
import java.util.Deque;

/** Its labels follow the flow of secrets, so that none shows in the memory at the end. */
public final class StackMachine {
    private final Deque<Word> stack = new ArrayDeque<>();
    private final Word[] cells = {new Word(0, false), new Word(0, false)};

    private StackMachine() {}

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory run(Instruction[] program) {
        return new StackMachine().execute(program);
    }

    /** Null if an instruction is refused. */
    private /*@ nullable @*/ Memory execute(Instruction[] program) {
        for (Instruction instruction : program) {
            if (!step(instruction)) {
                return null;
            }
        }
        return new Memory(cells[0], cells[1]);
    }

    private boolean step(Instruction instruction) {
        return switch (instruction.op()) {
            case PUSH -> push(instruction.value(), instruction.secret());
            case POP -> stack.poll() != null;
            case ADD -> add();
            case LOAD -> load();
            case STORE -> stack.size() >= 2 && hasAddress() && store(stack.pop(), stack.pop());
        };
    }

    private boolean hasAddress() {
        return !stack.isEmpty() && stack.peek().value() >= 0 && stack.peek().value() < cells.length;
    }

    private boolean push(int value, boolean secret) {
        return stack.offerFirst(new Word(value, secret));
    }

    private boolean add() {
        if (stack.size() < 2) {
            return false;
        }
        Word left = stack.pop();
        Word right = stack.pop();
        boolean secret = left.secret() || right.secret();
        return push(left.value() + right.value(), secret);
    }

    private boolean load() {
        if (!hasAddress()) {
            return false;
        }
        Word address = stack.pop();
        Word cell = cells[address.value()];
        return push(cell.value(), cell.secret() || address.secret());
    }

    /** Which cell changes would give a secret address away, unless that cell is secret already. */
    private boolean store(Word address, Word word) {
        if (address.secret() && !cells[address.value()].secret()) {
            return false;
        }
        boolean secret = word.secret() || address.secret();
        cells[address.value()] = new Word(word.value(), secret);
        return true;
    }
}
