package jmlfuzz.instrument.guards;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.guards.Symbol.Term;
import jmlfuzz.link.Json;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Follows the paths through a method as far as its arguments alone decide them. What it finds for a
 * path is the list of comparisons that must hold for the path not to throw, or null if it is sure
 * to throw.
 */
public final class Guards implements Opcodes {
    private static final int MOST_INSTRUCTIONS = 600;
    private static final int DEEPEST_CALL = 4;

    /** In the order of the jumps from {@code ifeq} on, so each is next to its negation. */
    private static final List<String> RELATIONS =
            List.of("equal", "not-equal", "less", "at-least", "greater", "at-most");

    private static final List<Term> NOTHING_KNOWN = List.of();

    private final Function<String, byte[]> classFiles;
    private final Map<String, ClassNode> classes = new HashMap<>();
    private final Symbols symbols = new Symbols();
    private int instructionsLeft;

    /** {@code classFiles} gives null for a class whose methods are not to be followed. */
    public Guards(Function<String, byte[]> classFiles) {
        this.classFiles = classFiles;
    }

    /** The comparisons that the arguments of a method must meet. */
    public List<Json> of(String owner, String name, String descriptor) {
        return terms(owner, name, descriptor).stream().map(Term::toJson).toList();
    }

    List<Term> terms(String owner, String name, String descriptor) {
        MethodNode method = find(owner, name, descriptor);
        List<Term> arguments = new ArrayList<>();
        for (int i = 0; i < Type.getArgumentCount(descriptor); i++) {
            arguments.add(Term.leaf("parameter", i));
        }
        instructionsLeft = MOST_INSTRUCTIONS;
        List<Term> guard = method == null ? null : enter(method, arguments, 0);
        return guard == null ? List.of() : guard.stream().distinct().toList();
    }

    /** Null for a method without code, and for one that may catch what it throws. */
    private MethodNode find(String owner, String name, String descriptor) {
        for (MethodNode method : classes.computeIfAbsent(owner, this::read).methods) {
            if (method.name.equals(name) && method.desc.equals(descriptor)) {
                boolean isPlain = method.instructions.size() > 0 && method.tryCatchBlocks.isEmpty();
                return isPlain ? method : null;
            }
        }
        return null;
    }

    private ClassNode read(String name) {
        byte[] bytes = classFiles.apply(name);
        ClassNode type = new ClassNode();
        try {
            if (bytes != null) {
                int options = ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES;
                ClassVersions.outline(bytes).accept(type, options);
            }
            return type;
        } catch (RuntimeException damaged) {
            return new ClassNode();
        }
    }

    /** An argument is null if it is not known. */
    private List<Term> enter(MethodNode method, List<Term> arguments, int depth) {
        try {
            Frame<BasicValue> frame = new Frame<>(method.maxLocals, method.maxStack);
            int slot = 0;
            if ((method.access & ACC_STATIC) == 0) {
                frame.setLocal(slot++, BasicValue.REFERENCE_VALUE);
            }
            Type[] types = Type.getArgumentTypes(method.desc);
            for (int i = 0; i < types.length; i++) {
                frame.setLocal(slot, Symbols.known(symbols.newValue(types[i]), arguments.get(i)));
                slot += types[i].getSize();
            }
            return new Path(method, frame, depth).follow(method.instructions.getFirst());
        } catch (AnalyzerException | RuntimeException unverifiable) {
            return NOTHING_KNOWN;
        }
    }

    private static List<Term> both(List<Term> first, List<Term> second) {
        if (second == null) {
            return null;
        }
        List<Term> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    private final class Path {
        private final MethodNode method;
        private final Frame<BasicValue> frame;
        private final int depth;

        Path(MethodNode method, Frame<BasicValue> frame, int depth) {
            this.method = method;
            this.frame = frame;
            this.depth = depth;
        }

        List<Term> follow(AbstractInsnNode first) throws AnalyzerException {
            List<Term> guard = NOTHING_KNOWN;
            for (AbstractInsnNode next = first; instructionsLeft-- > 0; next = next.getNext()) {
                int opcode = next.getOpcode();
                if (next instanceof JumpInsnNode jump) {
                    return both(guard, jump(jump));
                } else if (opcode == ATHROW) {
                    return null;
                } else if (opcode >= RET && opcode <= RETURN) {
                    // Switches lie between these two.
                    break;
                } else if (next instanceof MethodInsnNode call) {
                    guard = both(guard, call(call));
                }
                if (guard == null) {
                    break;
                } else if (opcode >= 0) {
                    frame.execute(next, symbols);
                }
            }
            return guard;
        }

        private List<Term> call(MethodInsnNode call) {
            int count = Type.getArgumentCount(call.desc);
            List<Term> arguments = new ArrayList<>();
            for (int i = frame.getStackSize() - count; i < frame.getStackSize(); i++) {
                arguments.add(Symbol.termOf(frame.getStack(i)));
            }
            boolean mayGuard =
                    depth < DEEPEST_CALL && arguments.stream().anyMatch(Objects::nonNull);
            MethodNode callee = mayGuard ? find(call.owner, call.name, call.desc) : null;
            return callee == null ? NOTHING_KNOWN : enter(callee, arguments, depth + 1);
        }

        private List<Term> jump(JumpInsnNode jump) throws AnalyzerException {
            int opcode = jump.getOpcode();
            if (method.instructions.indexOf(jump.label) < method.instructions.indexOf(jump)) {
                return NOTHING_KNOWN;
            } else if (opcode == GOTO) {
                return follow(jump.label);
            } else if (opcode >= IFEQ && opcode <= IF_ICMPLE) {
                Term right =
                        opcode >= IF_ICMPEQ
                                ? Symbol.termOf(frame.pop())
                                : Term.leaf(Term.INTEGER, 0);
                Term left = Symbol.termOf(frame.pop());
                if (left != null && right != null) {
                    int relation = (opcode - IFEQ) % RELATIONS.size();
                    return left.kind().equals(Term.ORDER)
                            ? compare(
                                    jump, relation, left.operands().get(0), left.operands().get(1))
                            : compare(jump, relation, left, right);
                }
                return fork(jump, null, null);
            } else if (opcode == IFNULL || opcode == IFNONNULL) {
                frame.pop();
                return fork(jump, null, null);
            }
            return NOTHING_KNOWN;
        }

        private List<Term> compare(JumpInsnNode jump, int relation, Term left, Term right)
                throws AnalyzerException {
            if (left.isInteger() && right.isInteger()) {
                int order = Long.compare(left.number(), right.number());
                boolean[] holds = {order == 0, order < 0, order > 0};
                boolean isTaken = holds[relation / 2] == (relation % 2 == 0);
                return follow(isTaken ? jump.label : jump.getNext());
            }
            return fork(
                    jump,
                    Term.of(RELATIONS.get(relation), left, right),
                    Term.of(RELATIONS.get(relation ^ 1), left, right));
        }

        /** The conditions for taking the jump and for passing it are null if they are not known. */
        private List<Term> fork(JumpInsnNode jump, Term takes, Term passes)
                throws AnalyzerException {
            List<Term> passed = new Path(method, new Frame<>(frame), depth).follow(jump.getNext());
            List<Term> taken = follow(jump.label);
            if (passed != null && taken != null) {
                return passed.stream().filter(taken::contains).toList();
            }
            Term condition = passed == null ? takes : passes;
            return both(
                    condition == null ? NOTHING_KNOWN : List.of(condition),
                    passed == null ? taken : passed);
        }
    }
}
