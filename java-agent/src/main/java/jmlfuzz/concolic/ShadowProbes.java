package jmlfuzz.concolic;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.ClassRewrite;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.coverage.Constants;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes the methods of a class, which already has its other probes, keep their shadows. */
public final class ShadowProbes implements ClassRewrite.Steps, Opcodes {
    private static final String SHADOW = Type.getInternalName(Shadow.class);
    private static final String AND_STEP = "L" + SHADOW + ";I)V";

    private ShadowProbes() {}

    /** A class that cannot be rewritten stays as it is, and its values stay concrete. */
    public static byte[] rewrite(byte[] classFile) {
        try {
            return ClassVersions.isTooNew(classFile)
                    ? classFile
                    : ClassRewrite.of(classFile, new ShadowProbes()).bytes();
        } catch (RuntimeException unfit) {
            return classFile;
        }
    }

    @Override
    public void begin(ClassNode type) {}

    @Override
    public void rewrite(ClassNode type, MethodNode method, Constants constants) {
        boolean hasFrames = (type.version & 0xffff) >= V1_6;
        if (!hasFrames || method.instructions.size() == 0 || method.name.equals("<clinit>")) {
            return;
        }
        Bytecode.pinAllocations(method);
        Map<AbstractInsnNode, Step> steps = StepReader.read(type, method);
        Map<AbstractInsnNode, Step> joins = Diamond.find(steps);
        List<Step> table = new ArrayList<>();
        int shadow = method.maxLocals;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            Step step = steps.getOrDefault(instruction, joins.get(instruction));
            if (instruction instanceof FrameNode frame) {
                declareShadow(frame, shadow);
            }
            if (step != null) {
                probe(method.instructions, instruction, step, shadow, table.size());
                table.add(step);
            }
        }
        int number = Shadow.register(method, table.toArray(new Step[0]));
        method.instructions.insert(
                Bytecode.list(
                        Bytecode.push(number),
                        Bytecode.callStatic(Shadow.class, "enter", "(I)L" + SHADOW + ";"),
                        new VarInsnNode(ASTORE, shadow)));
    }

    private static void probe(
            InsnList code, AbstractInsnNode at, Step step, int shadow, int index) {
        if (step.opcode == Step.JOIN) {
            code.insert(at, call("before", "(", shadow, index));
        } else if (Shadow.actsBefore(step)) {
            code.insertBefore(at, call("before", "(", shadow, index));
        }
        if (step.result >= 0) {
            String value = step.sort == null ? "Ljava/lang/Object;" : descriptor(step.sort);
            InsnList after = call("after", "(" + value, shadow, index);
            after.insert(new InsnNode(Type.getType(value).getSize() == 2 ? DUP2 : DUP));
            code.insert(at, after);
        }
    }

    private static String descriptor(Sort sort) {
        return String.valueOf("IJFD".charAt(sort.ordinal()));
    }

    private static InsnList call(String name, String head, int shadow, int index) {
        return Bytecode.list(
                new VarInsnNode(ALOAD, shadow),
                Bytecode.push(index),
                Bytecode.callStatic(Shadow.class, name, head.concat(AND_STEP)));
    }

    private static void declareShadow(FrameNode frame, int shadow) {
        List<Object> locals = new ArrayList<>(frame.local);
        int used = 0;
        for (Object type : locals) {
            used += type == LONG || type == DOUBLE ? 2 : 1;
        }
        locals.addAll(Collections.nCopies(shadow - used, TOP));
        locals.add(SHADOW);
        frame.local = locals;
    }
}
