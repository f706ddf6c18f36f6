import java.util.ArrayDeque;
import java.util.Deque;

/** Its labels follow the flow of secrets, so that none shows in the memory at the end. */
public final class StackMachine {
    /** Each machine breaks one rule. */
    private enum Leak {
        /** A sum is always public. */
        ADD,
        /** A constant is always public. */
        PUSH,
        /** A secret address does not mark what is read. */
        LOAD,
        /** A secret value does not mark its cell. */
        STORE_VALUE,
        /** A secret address does not mark its cell. */
        STORE_ADDRESS,
        /** A secret address may choose a public cell. */
        STORE_CHECK,
    }

    private final Deque<Word> stack = new ArrayDeque<>();
    private final Word[] cells = {new Word(0, false), new Word(0, false)};
    private final Leak leak;

    private StackMachine(Leak leak) {
        this.leak = leak;
    }

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory leakInAdd(Instruction[] program) {
        return new StackMachine(Leak.ADD).execute(program);
    }

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory leakInPush(Instruction[] program) {
        return new StackMachine(Leak.PUSH).execute(program);
    }

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory leakInLoad(Instruction[] program) {
        return new StackMachine(Leak.LOAD).execute(program);
    }

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory leakInStoreValue(Instruction[] program) {
        return new StackMachine(Leak.STORE_VALUE).execute(program);
    }

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory leakInStoreAddress(Instruction[] program) {
        return new StackMachine(Leak.STORE_ADDRESS).execute(program);
    }

    /*+JMLFUZZ@ relates Observer.learnsNothing(\result, \other(\result))
      @   \given Observer.confuses(program, \other(program)); @*/
    public static /*@ nullable @*/ Memory leakInStoreCheck(Instruction[] program) {
        return new StackMachine(Leak.STORE_CHECK).execute(program);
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
            case PUSH -> push(instruction.value(), instruction.secret() && leak != Leak.PUSH);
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
        return push(left.value() + right.value(), secret && leak != Leak.ADD);
    }

    private boolean load() {
        if (!hasAddress()) {
            return false;
        }
        Word address = stack.pop();
        Word cell = cells[address.value()];
        return push(cell.value(), cell.secret() || (address.secret() && leak != Leak.LOAD));
    }

    /** Which cell changes would give a secret address away, unless that cell is secret already. */
    private boolean store(Word address, Word word) {
        if (address.secret() && !cells[address.value()].secret() && leak != Leak.STORE_CHECK) {
            return false;
        }
        boolean secret =
                (word.secret() && leak != Leak.STORE_VALUE)
                        || (address.secret() && leak != Leak.STORE_ADDRESS);
        cells[address.value()] = new Word(word.value(), secret);
        return true;
    }
}
