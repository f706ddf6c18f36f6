package jmlfuzz.instrument.coverage;

import static jmlfuzz.instrument.Bytecode.list;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.ClassVersions;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Takes out the branches that javac makes for record patterns and JaCoCo would count, though no
 * source shows them. The code does the same afterwards.
 *
 * <p>A pattern that fails <em>restarts</em> its switch: it stores the number of the next case, and
 * jumps back to the {@code typeSwitch}.
 */
public final class RecordPatterns implements Opcodes {
    private static final int FIRST_RELEASE = 21;
    private static final String NO_MATCH = "java/lang/MatchException";

    private final InsnList code;
    private final Predicate<String> isFinal;

    private RecordPatterns(InsnList code, Predicate<String> isFinal) {
        this.code = code;
        this.isFinal = isFinal;
    }

    /** The predicate takes the binary name of a class. */
    public static byte[] simplify(byte[] classFile, Predicate<String> isFinal) {
        if (ClassVersions.release(classFile) < FIRST_RELEASE) {
            return classFile;
        }
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : type.methods) {
            RecordPatterns patterns = new RecordPatterns(method.instructions, isFinal);
            patterns.dropConstantTests();
            patterns.shortenFailures();
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** A primitive component always matches, and javac tests the constant {@code true} for it. */
    private void dropConstantTests() {
        Set<LabelNode> abandoned = new HashSet<>();
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof JumpInsnNode jump
                    && jump.getOpcode() == IFEQ
                    && jump.getPrevious().getOpcode() == ICONST_1) {
                abandoned.add(jump.label);
                code.remove(jump.getPrevious());
                code.remove(jump);
            }
        }
        for (AbstractInsnNode instruction : code) {
            targets(instruction).forEach(abandoned::remove);
        }
        for (LabelNode label : abandoned) {
            List<AbstractInsnNode> restart = restartAt(label);
            if (!restart.isEmpty() && isOnlyJumpedTo(label)) {
                // The frame goes too, since the next code has its own.
                code.remove(Bytecode.endOfMarks(label));
                restart.forEach(code::remove);
            }
        }
    }

    /**
     * The default of a nested pattern restarts the outer switch. Where no other case can match, it
     * may as well throw at once, and JaCoCo then knows it for the default of an exhaustive switch.
     */
    private void shortenFailures() {
        for (AbstractInsnNode instruction : code.toArray()) {
            LabelNode otherwise = defaultOf(instruction);
            if (otherwise != null && !restartAt(otherwise).isEmpty() && endsUnmatched(otherwise)) {
                restartAt(otherwise).forEach(code::remove);
                InsnList ending = throwUnmatched();
                // For JaCoCo, a default with a line of its own is the author's.
                while (otherwise.getNext() instanceof LineNumberNode line) {
                    code.remove(line);
                    line.start = new LabelNode();
                    ending.add(list(line.start, line));
                }
                code.insert(Bytecode.endOfMarks(otherwise), ending);
            }
        }
    }

    private boolean endsUnmatched(LabelNode label) {
        List<AbstractInsnNode> restart = restartAt(label);
        if (restart.isEmpty()) {
            return first(label) instanceof TypeInsnNode made && made.desc.equals(NO_MATCH);
        }
        AbstractInsnNode selection = ((JumpInsnNode) restart.get(2)).label;
        while (selection != null && !(selection instanceof InvokeDynamicInsnNode)) {
            selection = selection.getNext();
        }
        return selection instanceof InvokeDynamicInsnNode site
                && site.name.equals("typeSwitch")
                && noneMatchesFrom(constant(restart.get(0)), site.bsmArgs)
                && defaultOf(site.getNext()) != null
                && defaultOf(site.getNext()) != label
                && endsUnmatched(defaultOf(site.getNext()));
    }

    /** The value is known to match the case before the next one. */
    private boolean noneMatchesFrom(int next, Object[] cases) {
        for (int i = next; i < cases.length; i++) {
            boolean areApart =
                    next > 0
                            && cases[next - 1] instanceof Type matched
                            && cases[i] instanceof Type later
                            && !matched.equals(later)
                            && isFinal.test(matched.getClassName())
                            && isFinal.test(later.getClassName());
            if (!areApart) {
                return false;
            }
        }
        return true;
    }

    /** The three instructions of a restart; empty if the code at the label is none. */
    private static List<AbstractInsnNode> restartAt(LabelNode label) {
        AbstractInsnNode number = first(label);
        if (constant(number) < 0 || after(number).getOpcode() != ISTORE) {
            return List.of();
        }
        AbstractInsnNode jump = after(after(number));
        return jump.getOpcode() == GOTO ? List.of(number, after(number), jump) : List.of();
    }

    /** Past the start of a line or a scope, but not past a frame, to which other code may jump. */
    private static AbstractInsnNode after(AbstractInsnNode instruction) {
        AbstractInsnNode next = instruction.getNext();
        while (next instanceof LabelNode || next instanceof LineNumberNode) {
            next = next.getNext();
        }
        return next;
    }

    private static boolean isOnlyJumpedTo(LabelNode label) {
        return label.getPrevious().getOpcode() == GOTO;
    }

    private static AbstractInsnNode first(LabelNode label) {
        return Bytecode.endOfMarks(label).getNext();
    }

    /** Negative unless it pushes a small constant. */
    private static int constant(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == BIPUSH || opcode == SIPUSH) {
            return ((IntInsnNode) instruction).operand;
        }
        return opcode >= ICONST_0 && opcode <= ICONST_5 ? opcode - ICONST_0 : -1;
    }

    /** Null for anything but a switch. */
    private static LabelNode defaultOf(AbstractInsnNode instruction) {
        return instruction instanceof LookupSwitchInsnNode lookup
                ? lookup.dflt
                : instruction instanceof TableSwitchInsnNode table ? table.dflt : null;
    }

    private static List<LabelNode> targets(AbstractInsnNode instruction) {
        if (instruction instanceof JumpInsnNode jump) {
            return List.of(jump.label);
        }
        List<LabelNode> targets = new ArrayList<>(Bytecode.switchLabels(instruction));
        if (defaultOf(instruction) != null) {
            targets.add(defaultOf(instruction));
        }
        return targets;
    }

    private static InsnList throwUnmatched() {
        String constructor = "(Ljava/lang/String;Ljava/lang/Throwable;)V";
        return list(
                new TypeInsnNode(NEW, NO_MATCH),
                new InsnNode(DUP),
                new InsnNode(ACONST_NULL),
                new InsnNode(ACONST_NULL),
                new MethodInsnNode(INVOKESPECIAL, NO_MATCH, "<init>", constructor, false),
                new InsnNode(ATHROW));
    }
}
