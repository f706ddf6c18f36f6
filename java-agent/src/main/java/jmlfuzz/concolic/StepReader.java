package jmlfuzz.concolic;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.runtime.coverage.Probes;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Describes the instructions of a method as steps. It needs the method's stack map frames. */
final class StepReader implements Opcodes {
    private static final String AGENT = Names.AGENT_PACKAGE.replace('.', '/');
    private static final String PROBES = Type.getInternalName(Probes.class);

    private final Map<AbstractInsnNode, Step> steps = new LinkedHashMap<>();
    private final MethodNode method;
    private final AnalyzerAdapter frame;

    /** The first counter of the next jump. */
    private int counter = -1;

    private StepReader(String className, MethodNode method) {
        this.method = method;
        frame = new AnalyzerAdapter(className, method.access, method.name, method.desc, null);
    }

    /** Leaves out the probes, which change no value. */
    static Map<AbstractInsnNode, Step> read(ClassNode type, MethodNode method) {
        StepReader reader = new StepReader(type.name, method);
        long site = (long) type.methods.indexOf(method) << Integer.SIZE;
        int line = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            line = instruction instanceof LineNumberNode number ? number.line : line;
            Step step = reader.read(instruction);
            if (step != null) {
                step.className = type.name;
                step.line = line;
                step.site = site++;
                reader.steps.put(instruction, step);
            }
        }
        return reader.steps;
    }

    private Step read(AbstractInsnNode instruction) {
        Object[] before = frame.stack == null ? null : frame.stack.toArray();
        instruction.accept(frame);
        int opcode = instruction.getOpcode();
        if (opcode < 0 || before == null || isProbe(instruction, before.length)) {
            return null;
        }
        Step step = new Step(opcode);
        step.top = method.maxLocals + before.length;
        describe(instruction, step);
        int first = before.length;
        if (frame.stack != null) {
            first = frame.stack.size() - noteResult(step, before);
        } else if (opcode >= TABLESWITCH && opcode < RETURN) {
            first -= before[first - 1] == TOP ? 2 : 1;
        }
        if (opcode < POP || opcode > SWAP) {
            noteOperands(step, before, first);
        }
        return step;
    }

    /** Gives the number of words that the instruction has pushed. */
    private int noteResult(Step step, Object[] before) {
        List<Object> after = frame.stack;
        int size = after.size();
        if ("<init>".equals(step.name)) {
            // The object has been on the stack since its `new`, but could not be passed until now.
            if (size > 0 && before[size] instanceof Label && before[size - 1] == before[size]) {
                step.result = method.maxLocals + size - 1;
            }
            return 0;
        } else if (!givesValue(step)) {
            return 0;
        }
        int words = after.get(size - 1) == TOP ? 2 : 1;
        Object type = after.get(size - words);
        if (!(type instanceof Label || type == UNINITIALIZED_THIS)) {
            step.result = method.maxLocals + size - words;
            step.sort = sortOf(type);
        }
        return words;
    }

    private static boolean givesValue(Step step) {
        int opcode = step.opcode;
        if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEDYNAMIC) {
            return !step.descriptor.endsWith("V");
        }
        return (opcode >= ACONST_NULL && opcode <= SALOAD)
                || (opcode >= IADD && opcode <= DCMPG && opcode != IINC)
                || (opcode >= NEW && opcode <= ARRAYLENGTH)
                || opcode == GETSTATIC
                || opcode == GETFIELD
                || opcode == INSTANCEOF
                || opcode == MULTIANEWARRAY;
    }

    private void noteOperands(Step step, Object[] before, int first) {
        int[] slots = new int[before.length - first];
        Sort[] sorts = new Sort[slots.length];
        int count = 0;
        for (int word = first; word < before.length; word++) {
            if (before[word] != TOP) {
                slots[count] = method.maxLocals + word;
                sorts[count++] = sortOf(before[word]);
            }
        }
        step.operands = Arrays.copyOf(slots, count);
        step.sorts = sorts;
    }

    private static Sort sortOf(Object type) {
        return type == INTEGER
                ? Sort.INT
                : type == LONG
                        ? Sort.LONG
                        : type == FLOAT ? Sort.FLOAT : type == DOUBLE ? Sort.DOUBLE : null;
    }

    /** For a probe, it also forgets the instructions that did nothing but push its arguments. */
    private boolean isProbe(AbstractInsnNode instruction, int height) {
        if (!(instruction instanceof MethodInsnNode call
                && call.getOpcode() == INVOKESTATIC
                && call.owner.startsWith(AGENT)
                && call.desc.endsWith("V"))) {
            return false;
        }
        if (call.owner.equals(PROBES) && !call.name.equals("hit")) {
            counter = (int) numberOf(call.getPrevious());
        }
        int floor = method.maxLocals + frame.stack.size();
        AbstractInsnNode argument = call.getPrevious();
        for (int top = method.maxLocals + height; top > floor; argument = argument.getPrevious()) {
            Step step = steps.get(argument);
            if (step == null || step.top < floor || !onlyPushes(step.opcode)) {
                break;
            }
            top = steps.remove(argument).top;
        }
        return true;
    }

    private static boolean onlyPushes(int opcode) {
        return opcode <= ALOAD || opcode == DUP || opcode == DUP2;
    }

    private void describe(AbstractInsnNode instruction, Step step) {
        if (instruction instanceof VarInsnNode variable) {
            step.local = variable.var;
        } else if (instruction instanceof IincInsnNode increment) {
            step.local = increment.var;
            step.number = increment.incr;
        } else if (instruction instanceof FieldInsnNode field) {
            // A field of an object may be named through any of its classes.
            step.name = step.opcode <= PUTSTATIC ? field.owner + "." + field.name : field.name;
        } else if (instruction instanceof MethodInsnNode call) {
            step.owner = call.owner;
            step.name = call.name;
            step.descriptor = call.desc;
        } else if (instruction instanceof InvokeDynamicInsnNode call) {
            step.owner = call.bsm.getOwner();
            step.name = call.name;
            step.descriptor = call.desc;
        } else if (instruction instanceof JumpInsnNode) {
            step.counter = counter;
            counter = -1;
        } else if (instruction instanceof TableSwitchInsnNode table) {
            describeSwitch(instruction, table.dflt, step);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            describeSwitch(instruction, lookup.dflt, step);
        } else {
            step.number = numberOf(instruction);
        }
    }

    private static void describeSwitch(AbstractInsnNode node, LabelNode otherwise, Step step) {
        List<Integer> keys = Bytecode.switchKeys(node);
        List<LabelNode> labels = Bytecode.switchLabels(node);
        step.keys = new int[keys.size()];
        step.edges = new int[keys.size() + 1][];
        int count = 0;
        for (int i = 0; i < keys.size(); i++) {
            if (labels.get(i) != otherwise) {
                step.keys[count] = keys.get(i);
                step.edges[count++] = countersAt(labels.get(i));
            }
        }
        step.keys = Arrays.copyOf(step.keys, count);
        step.edges[count] = countersAt(otherwise);
    }

    private static int[] countersAt(LabelNode target) {
        AbstractInsnNode first = Bytecode.endOfMarks(target).getNext();
        return first.getNext() instanceof MethodInsnNode call && call.owner.equals(PROBES)
                ? new int[] {(int) numberOf(first)}
                : Step.NO_COUNTERS;
    }

    /** The number that an instruction pushes; 0 if it pushes none. */
    private static long numberOf(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof IntInsnNode push) {
            return push.operand;
        } else if (instruction instanceof LdcInsnNode load && load.cst instanceof Number number) {
            return Heap.valueOf(number);
        } else if (opcode >= ICONST_M1 && opcode <= LCONST_1) {
            return opcode - (opcode < LCONST_0 ? ICONST_0 : LCONST_0);
        } else if (opcode >= FCONST_0 && opcode <= DCONST_1) {
            return Double.doubleToLongBits(opcode - (opcode < DCONST_0 ? FCONST_0 : DCONST_0));
        }
        return 0;
    }
}
