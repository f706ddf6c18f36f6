package jmlfuzz.kelinci.instrument;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import jmlfuzz.kelinci.Hooks;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Makes a method call the {@link Hooks}. The added code has no branch, so it needs no frame. */
final class BlockProbes implements Opcodes {
    static final String HOOKS = Type.getInternalName(Hooks.class);

    private static final int IDS = 1 << 16;

    private final MethodNode method;
    private final InsnList code;

    /**
     * Seeded by the method's name: its ids stay when it is instrumented again, or others change.
     */
    private final Random ids;

    BlockProbes(String owner, MethodNode method) {
        this.method = method;
        code = method.instructions;
        ids = new Random((long) owner.hashCode() << 16 ^ (method.name + method.desc).hashCode());
    }

    void insert() {
        redirectExits();
        if (method.name.equals("<clinit>")) {
            bracketInitialiser();
            return;
        }
        Set<LabelNode> blocks = blockStarts();
        Set<LabelNode> passed = new HashSet<>();
        boolean startsBlock = false;
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof LabelNode label) {
                passed.add(label);
                startsBlock |= blocks.contains(label);
            } else if (instruction.getOpcode() >= 0) {
                if (startsBlock) {
                    probeAt(instruction);
                    startsBlock = false;
                }
                if (targets(instruction).stream().anyMatch(passed::contains)) {
                    code.insertBefore(instruction, hook("checkpoint", "()V"));
                }
                if (isConditionalJump(instruction)) {
                    code.insert(instruction, probe());
                }
            }
        }
        code.insert(probe());
        code.insert(hook("checkpoint", "()V"));
    }

    private Set<LabelNode> blockStarts() {
        Set<LabelNode> starts = new HashSet<>();
        for (AbstractInsnNode instruction : code) {
            starts.addAll(targets(instruction));
        }
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            // A handler for finally or synchronized guards itself, so a probe that overflowed the
            // stack there would loop for ever.
            if (block.type != null) {
                starts.add(block.handler);
            }
        }
        return starts;
    }

    /** Frames name an unconstructed object by the label of its new, so nothing may part the two. */
    private void probeAt(AbstractInsnNode first) {
        if (first.getOpcode() == NEW) {
            code.insert(first, probe());
        } else {
            code.insertBefore(first, probe());
        }
    }

    private void bracketInitialiser() {
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction.getOpcode() == RETURN) {
                code.insertBefore(instruction, hook("leaveInitialiser", "()V"));
            }
        }
        code.insert(hook("enterInitialiser", "()V"));
    }

    private void redirectExits() {
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof MethodInsnNode call) {
                String standIn = exitDescriptor(call.owner, call.name);
                if (standIn != null) {
                    code.set(call, hook("exit", standIn));
                }
            } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
                for (int i = 0; i < lambda.bsmArgs.length; i++) {
                    if (lambda.bsmArgs[i] instanceof Handle target) {
                        lambda.bsmArgs[i] = redirected(target);
                    }
                }
            }
        }
    }

    private static Handle redirected(Handle target) {
        String standIn = exitDescriptor(target.getOwner(), target.getName());
        return standIn == null ? target : new Handle(H_INVOKESTATIC, HOOKS, "exit", standIn, false);
    }

    /** Of the hook that stands for a method; null unless that method ends the JVM. */
    private static String exitDescriptor(String owner, String name) {
        return switch (owner + "." + name) {
            case "java/lang/System.exit" -> "(I)V";
            case "java/lang/Runtime.exit", "java/lang/Runtime.halt" -> "(Ljava/lang/Runtime;I)V";
            default -> null;
        };
    }

    private static boolean isConditionalJump(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        return instruction instanceof JumpInsnNode && opcode != GOTO && opcode != JSR;
    }

    private static List<LabelNode> targets(AbstractInsnNode instruction) {
        if (instruction instanceof JumpInsnNode jump) {
            return List.of(jump.label);
        } else if (instruction instanceof TableSwitchInsnNode table) {
            return with(table.labels, table.dflt);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            return with(lookup.labels, lookup.dflt);
        }
        return List.of();
    }

    private static List<LabelNode> with(List<LabelNode> cases, LabelNode otherwise) {
        List<LabelNode> all = new ArrayList<>(cases);
        all.add(otherwise);
        return all;
    }

    private InsnList probe() {
        InsnList probe = new InsnList();
        probe.add(new LdcInsnNode(ids.nextInt(IDS)));
        probe.add(hook("block", "(I)V"));
        return probe;
    }

    private static MethodInsnNode hook(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, HOOKS, name, descriptor, false);
    }
}
