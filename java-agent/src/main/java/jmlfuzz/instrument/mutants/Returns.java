package jmlfuzz.instrument.mutants;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import jmlfuzz.instrument.Bytecode;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The mutants of a {@code return}: false and true, zero, an empty value, or else null. */
final class Returns implements Opcodes {
    private static final List<String> BOXES =
            List.of("Integer", "Long", "Float", "Double", "Short", "Character", "Byte");
    private static final String PRIMITIVES = "IJFDSCB";

    private Returns() {}

    static List<Mutation> of(AbstractInsnNode instruction, Type type) {
        List<Mutation> all = new ArrayList<>();
        String name = type.getSort() == Type.OBJECT ? type.getInternalName() : "";
        String simple = name.substring(name.lastIndexOf('/') + 1);
        int box = name.startsWith("java/lang/") ? BOXES.indexOf(simple) : -1;
        if (type.getSort() == Type.BOOLEAN || name.equals("java/lang/Boolean")) {
            add(all, instruction, type, "false", boxed(new InsnNode(ICONST_0), "Z", type));
            add(all, instruction, type, "true", boxed(new InsnNode(ICONST_1), "Z", type));
        } else if (type.getSort() < Type.ARRAY || box >= 0) {
            String primitive = box < 0 ? type.getDescriptor() : PRIMITIVES.substring(box, box + 1);
            int zero =
                    switch (primitive) {
                        case "J" -> LCONST_0;
                        case "F" -> FCONST_0;
                        case "D" -> DCONST_0;
                        default -> ICONST_0;
                    };
            add(all, instruction, type, "0", boxed(new InsnNode(zero), primitive, type));
        } else {
            switch (name) {
                case "java/lang/String" ->
                        add(all, instruction, type, "\"\"", Bytecode.list(new LdcInsnNode("")));
                case "java/util/Optional" ->
                        add(
                                all,
                                instruction,
                                type,
                                "Optional.empty()",
                                call(Optional.class, "empty", name));
                case "java/util/List", "java/util/Collection", "java/lang/Iterable" ->
                        add(
                                all,
                                instruction,
                                type,
                                "Collections.emptyList()",
                                call(Collections.class, "emptyList", "java/util/List"));
                case "java/util/Set", "java/util/Map" ->
                        add(
                                all,
                                instruction,
                                type,
                                "Collections.empty" + simple + "()",
                                call(Collections.class, "empty" + simple, name));
                default ->
                        add(
                                all,
                                instruction,
                                type,
                                "null",
                                Bytecode.list(new InsnNode(ACONST_NULL)));
            }
        }
        return all;
    }

    /** A method that returns that very constant gets no mutant. */
    private static void add(
            List<Mutation> all,
            AbstractInsnNode instruction,
            Type type,
            String value,
            InsnList code) {
        AbstractInsnNode before = instruction;
        for (AbstractInsnNode own = code.getLast(); own != null; own = own.getPrevious()) {
            before = before == null ? null : before.getPrevious();
            before = before != null && isSame(own, before) ? before : null;
        }
        if (before == null) {
            code.insert(new InsnNode(type.getSize() == 2 ? POP2 : POP));
            code.add(new InsnNode(instruction.getOpcode()));
            all.add(new Mutation(instruction, code, Mutation.change("return").put("value", value)));
        }
    }

    private static boolean isSame(AbstractInsnNode one, AbstractInsnNode other) {
        if (one instanceof LdcInsnNode constant) {
            return other instanceof LdcInsnNode its && constant.cst.equals(its.cst);
        } else if (one instanceof MethodInsnNode call) {
            return other instanceof MethodInsnNode its && call.name.equals(its.name);
        }
        return one.getOpcode() == other.getOpcode();
    }

    private static InsnList boxed(InsnNode constant, String primitive, Type type) {
        InsnList code = Bytecode.list(constant);
        if (type.getSort() == Type.OBJECT) {
            code.add(
                    new MethodInsnNode(
                            INVOKESTATIC,
                            type.getInternalName(),
                            "valueOf",
                            "(" + primitive + ")" + type.getDescriptor()));
        }
        return code;
    }

    private static InsnList call(Class<?> owner, String name, String result) {
        return Bytecode.list(Bytecode.callStatic(owner, name, "()L" + result + ";"));
    }
}
