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

/**
 * Makes a method call the {@link Hooks}. The added code has no branch, so it needs no stack map
 * frame.
 */
final class BlockProbes implements Opcodes {
    static final String HOOKS = Type.getInternalName(Hooks.class);

    private static final int IDS = 1 << 16;

    private final MethodNode method;
    private final InsnList code;

    /**
     * Seeded by the class and the method, so that its block ids are the same each time it is
     * instrumented, whatever happens to other methods.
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
        Set<LabelNode> earlierLabels = new HashSet<>();
        boolean startsBlock = false;
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof LabelNode label) {
                earlierLabels.add(label);
                startsBlock |= blocks.contains(label);
            } else if (instruction.getOpcode() >= 0) {
                if (startsBlock) {
                    probeAt(instruction);
                    startsBlock = false;
                }
                if (targets(instruction).stream().anyMatch(earlierLabels::contains)) {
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
            // A catch-all handler gets no probe. That of a finally or synchronized block covers its
            // own code, so a probe that overflowed the stack there would loop for ever.
            if (block.type != null) {
                starts.add(block.handler);
            }
        }
        return starts;
    }

    /**
     * Puts a probe before a block's first instruction, but after a {@code new}. Stack map frames
     * name an unconstructed object by the label of its {@code new}, so nothing may come between the
     * two.
     */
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
                String hookDescriptor = exitDescriptor(call.owner, call.name);
                if (hookDescriptor != null) {
                    code.set(call, hook("exit", hookDescriptor));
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
        String hookDescriptor = exitDescriptor(target.getOwner(), target.getName());
        return hookDescriptor == null
                ? target
                : new Handle(H_INVOKESTATIC, HOOKS, "exit", hookDescriptor, false);
    }

    /** The descriptor of the {@code Hooks.exit} that replaces a method; null if it ends no JVM. */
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
