package jmlfuzz.instrument.coverage;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;
import static jmlfuzz.instrument.Bytecode.push;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.DependencySteps;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Probes;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Adds coverage, comparison and step probes to a method. A jump's probe gets a copy of the operands
 * and works out the direction itself, so the added code has no branch and needs no stack map frame.
 */
public final class ProbeInserter implements Opcodes {
    private static final String TWO_OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;I)V";

    /** The size of an element for each operand of {@code newarray}, from boolean to long. */
    private static final int[] ELEMENT_BYTES = {1, 2, 4, 8, 1, 2, 4, 8};

    private static final Set<String> EXITS =
            Set.of("java/lang/System.exit", "java/lang/Runtime.exit", "java/lang/Runtime.halt");

    private final MethodNode method;
    private final Counters counters;
    private final boolean isOfDependency;

    /** The class whose static methods the step probes call. */
    private final Class<?> stepCounter;

    /** The line of each label before the current instruction. A jump to one of them is a loop. */
    private final Map<LabelNode, Integer> earlierLabels = new HashMap<>();

    private final Map<LabelNode, Integer> loopCounters = new HashMap<>();
    private int line;

    public ProbeInserter(MethodNode method, Counters counters) {
        this(method, counters, false);
    }

    private ProbeInserter(MethodNode method, Counters counters, boolean isOfDependency) {
        this.method = method;
        this.counters = counters;
        this.isOfDependency = isOfDependency;
        stepCounter = isOfDependency ? DependencySteps.class : Budget.class;
    }

    /**
     * A dependency's {@code System.exit} calls and assertions are left as they are. The JVM that
     * confirms a failure runs the dependency without probes, and must see the same behaviour.
     */
    static ProbeInserter forDependency(MethodNode method, Counters counters) {
        return new ProbeInserter(method, counters, true);
    }

    public void insert() {
        Set<LabelNode> handlers = probedHandlers();
        int firstLine = 0;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof LineNumberNode number) {
                line = number.line;
                firstLine = firstLine == 0 ? line : firstLine;
                earlierLabels.put(number.start, line);
            } else if (instruction instanceof LabelNode label) {
                earlierLabels.put(label, line);
                if (handlers.contains(label)) {
                    method.instructions.insert(Bytecode.endOfMarks(label), hit());
                }
            } else {
                probeBefore(instruction);
            }
        }
        int entry = counters.takeStepSite("call", firstLine);
        method.instructions.insert(list(push(entry), callStatic(stepCounter, "call", "(I)V")));
    }

    /**
     * The handler of a finally or synchronized block may cover its own first instruction. It gets
     * no probe, since one that overflowed the stack there would be tried again without end.
     */
    private Set<LabelNode> probedHandlers() {
        InsnList code = method.instructions;
        Set<LabelNode> handlers = new HashSet<>();
        Set<LabelNode> coveringThemselves = new HashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            handlers.add(block.handler);
            int handler = code.indexOf(block.handler);
            if (code.indexOf(block.start) <= handler && handler < code.indexOf(block.end)) {
                coveringThemselves.add(block.handler);
            }
        }
        handlers.removeAll(coveringThemselves);
        return handlers;
    }

    private InsnList hit() {
        return list(push(counters.take(1)), callStatic(Probes.class, "hit", "(I)V"));
    }

    /**
     * The probe for one target of a switch. It may spend a step, since javac lets a switch at the
     * end of a loop's body jump straight back to the loop's start.
     */
    private InsnList edge(LabelNode target) {
        InsnList probe = hit();
        stepIfBackwards(target, probe);
        return probe;
    }

    private void probeBefore(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        InsnList probe = new InsnList();
        if (instruction instanceof JumpInsnNode jump) {
            jump(jump, probe);
        } else if (instruction instanceof MethodInsnNode call) {
            call(call, probe);
        } else if (instruction instanceof InvokeDynamicInsnNode site
                && site.name.startsWith("makeConcat")) {
            method.instructions.insert(
                    instruction,
                    list(
                            new InsnNode(DUP),
                            callStatic(stepCounter, "joined", "(Ljava/lang/String;)V")));
        } else if (instruction instanceof FieldInsnNode field
                && field.name.equals("$assertionsDisabled")
                && !isOfDependency) {
            method.instructions.insert(
                    instruction, callStatic(Checks.class, "skipsAssertion", "(Z)Z"));
        } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            probe.add(ComparisonProbes.beforeSwitch(instruction));
            SwitchEdges.insert(method.instructions, instruction, this::edge);
        } else if (opcode == NEWARRAY) {
            allocation(ELEMENT_BYTES[((IntInsnNode) instruction).operand - T_BOOLEAN], probe);
        } else if (opcode == ANEWARRAY) {
            allocation(Integer.BYTES, probe);
        } else if (instruction instanceof MultiANewArrayInsnNode array) {
            allocationOfRows(array, probe);
        } else if (opcode >= LCMP && opcode <= DCMPG) {
            method.instructions.insertBefore(
                    instruction, ComparisonProbes.insteadOf(instruction, counters.count()));
            method.instructions.remove(instruction);
            return;
        }
        method.instructions.insertBefore(instruction, probe);
    }

    private void jump(JumpInsnNode jump, InsnList probe) {
        int opcode = jump.getOpcode();
        if (opcode == IFNULL || opcode == IFNONNULL) {
            probe.add(list(new InsnNode(DUP), new InsnNode(ACONST_NULL)));
        } else if (opcode >= IFEQ && opcode <= IFLE) {
            probe.add(list(new InsnNode(DUP), new InsnNode(ICONST_0)));
        } else if (opcode != GOTO && opcode != JSR) {
            probe.add(new InsnNode(DUP2));
        }
        switch (opcode) {
            case IFEQ, IFNE, IF_ICMPEQ, IF_ICMPNE -> branch("equality", "(III)V", 2, probe);
            case IFNULL, IFNONNULL, IF_ACMPEQ, IF_ACMPNE ->
                    branch("identity", TWO_OBJECTS, 2, probe);
            case GOTO, JSR -> {}
            default -> branch("order", "(III)V", 3, probe);
        }
        stepIfBackwards(jump.label, probe);
    }

    private void stepIfBackwards(LabelNode target, InsnList probe) {
        if (earlierLabels.containsKey(target)) {
            if (!loopCounters.containsKey(target)) {
                loopCounters.put(target, counters.takeStepSite("loop", earlierLabels.get(target)));
            }
            probe.add(
                    list(push(loopCounters.get(target)), callStatic(stepCounter, "loop", "(I)V")));
        }
    }

    private void branch(String name, String descriptor, int outcomes, InsnList probe) {
        probe.add(list(push(counters.take(outcomes)), callStatic(Probes.class, name, descriptor)));
    }

    private void call(MethodInsnNode call, InsnList probe) {
        probe.add(ComparisonProbes.beforeCall(call, counters.count()));
        int elementBytes = Capacities.elementBytes(call);
        if (elementBytes > 0) {
            allocation(elementBytes, probe);
        } else if (Capacities.fillsWithCopies(call)) {
            probe.add(new InsnNode(SWAP));
            allocation(Integer.BYTES, probe);
            probe.add(new InsnNode(SWAP));
        }
        if (LookupProbes.refusesByThrowing(call)) {
            // No branch need lie between two such calls, and getting past the first is progress.
            method.instructions.insert(call, hit());
        }
        if (!isOfDependency && EXITS.contains(call.owner + "." + call.name)) {
            probe.add(callStatic(Budget.class, "exit", "()V"));
        }
    }

    private void allocation(int elementBytes, InsnList probe) {
        int site = counters.takeStepSite("allocation", line);
        probe.add(list(new InsnNode(DUP), push(elementBytes), push(site)));
        probe.add(callStatic(stepCounter, "allocate", "(III)V"));
    }

    /**
     * Only the last two lengths can be copied on the stack, so {@code new int[a][b][c]} is charged
     * as {@code new int[b][c]}.
     */
    private void allocationOfRows(MultiANewArrayInsnNode array, InsnList probe) {
        int primitive = "ZCFDBSIJ".indexOf(array.desc.charAt(array.dims));
        int elementBytes = primitive < 0 ? Integer.BYTES : ELEMENT_BYTES[primitive];
        if (array.dims == 1) {
            allocation(elementBytes, probe);
            return;
        }
        int site = counters.takeStepSite("allocation", line);
        probe.add(list(new InsnNode(DUP2), push(elementBytes), push(site)));
        probe.add(callStatic(stepCounter, "allocateRows", "(IIII)V"));
    }
}
