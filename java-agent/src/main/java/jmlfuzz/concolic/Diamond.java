package jmlfuzz.concolic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.instrument.Bytecode;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;

/**
 * A jump whose two arms only compute numbers, and then meet again, as in {@code (crc & 1) == 0 ?
 * crc >>> 1 : crc >>> 1 ^ POLY}. The shadow follows both arms, and chooses between their results by
 * a term. Otherwise such a path would allow only the input that it was recorded with.
 *
 * @param ifNotTaken the arm that follows the jump
 */
record Diamond(List<Step> ifNotTaken, List<Step> ifTaken, Step join) implements Opcodes {
    /** Gives each such jump its diamond. The result has the instruction that each join follows. */
    static Map<AbstractInsnNode, Step> find(Map<AbstractInsnNode, Step> steps) {
        Map<AbstractInsnNode, Step> joins = new HashMap<>();
        for (Map.Entry<AbstractInsnNode, Step> each : steps.entrySet()) {
            int opcode = each.getValue().opcode;
            if (each.getKey() instanceof JumpInsnNode jump && opcode <= IF_ICMPLE) {
                each.getValue().diamond = at(jump, steps, joins);
            }
        }
        return joins;
    }

    private static Diamond at(
            JumpInsnNode jump,
            Map<AbstractInsnNode, Step> steps,
            Map<AbstractInsnNode, Step> joins) {
        List<Step> first = new ArrayList<>();
        List<Step> second = new ArrayList<>();
        LabelNode meeting = jump.label;
        AbstractInsnNode end = arm(jump, meeting, steps, first);
        if (end instanceof JumpInsnNode over && over.getOpcode() == GOTO) {
            meeting = over.label;
            end = arm(jump.label, meeting, steps, second);
        }
        if (end != meeting || !(computes(first) || computes(second))) {
            return null;
        }
        AbstractInsnNode marks = Bytecode.endOfMarks(meeting);
        joins.putIfAbsent(marks, new Step(Step.JOIN));
        return new Diamond(first, second, joins.get(marks));
    }

    /** Collects the steps up to a label. Gives that, or the first instruction that does more. */
    private static AbstractInsnNode arm(
            AbstractInsnNode start,
            LabelNode last,
            Map<AbstractInsnNode, Step> steps,
            List<Step> arm) {
        AbstractInsnNode node = start;
        while (node != last && (node = node.getNext()) != null) {
            Step step = steps.get(node);
            if (step != null && isHarmless(step)) {
                arm.add(step);
            } else if (node.getOpcode() >= 0) {
                break;
            }
        }
        return node;
    }

    private static boolean isHarmless(Step step) {
        int opcode = step.opcode;
        boolean mayThrow = opcode == IDIV || opcode == LDIV || opcode == IREM || opcode == LREM;
        return (opcode < ALOAD && step.sort != null)
                || (opcode >= ISTORE && opcode < ASTORE)
                || (opcode >= IADD && opcode <= I2S && !mayThrow);
    }

    /** A choice between two constants is a flag, which is better solved as a branch. */
    private static boolean computes(List<Step> arm) {
        for (Step step : arm) {
            if (step.opcode >= ILOAD && (step.opcode < ISTORE || step.opcode > ASTORE)) {
                return true;
            }
        }
        return false;
    }

    /** The terms of the arm that a run does not take, until the run has come to the join. */
    static final class Merge {
        private final Diamond diamond;
        private final Term goesAsItDid;
        private final Shadow other;

        Merge(Diamond diamond, boolean isTaken, Term goesAsItDid, Shadow frame) {
            this.diamond = diamond;
            this.goesAsItDid = goesAsItDid;
            other = frame.copy();
            for (Step step : isTaken ? diamond.ifNotTaken : diamond.ifTaken) {
                other.imagine(step);
            }
        }

        /** Tells whether this is its join. */
        boolean finish(Step join, Shadow frame) {
            if (join != diamond.join) {
                return false;
            }
            Sort[] written = new Sort[frame.terms.length];
            noteWrites(diamond.ifNotTaken, written);
            noteWrites(diamond.ifTaken, written);
            for (int slot = 0; slot < written.length; slot++) {
                if (written[slot] != null) {
                    Term real = frame.any(slot, written[slot]);
                    Term chosen = goesAsItDid.choose(real, other.any(slot, written[slot]));
                    frame.terms[slot] = chosen.seenAs(frame.values[slot]);
                }
            }
            return true;
        }

        private static void noteWrites(List<Step> arm, Sort[] written) {
            for (Step step : arm) {
                if (step.result < 0) {
                    written[step.local] = step.opcode == IINC ? Sort.INT : step.sorts[0];
                }
            }
            Step last = arm.isEmpty() ? null : arm.get(arm.size() - 1);
            if (last != null && last.result >= 0) {
                written[last.result] = last.sort;
            }
        }
    }
}
