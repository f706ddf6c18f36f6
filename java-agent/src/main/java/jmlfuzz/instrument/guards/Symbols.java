package jmlfuzz.instrument.guards;

import java.util.List;
import jmlfuzz.instrument.guards.Symbol.Term;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Gives the result of an instruction as a {@link Symbol}, where it is simple enough. */
final class Symbols extends BasicInterpreter {
    Symbols() {
        super(ASM9);
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
        int opcode = instruction.getOpcode();
        Object constant =
                switch (opcode) {
                    case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
                            opcode - ICONST_0;
                    case LCONST_0, LCONST_1 -> opcode - LCONST_0;
                    case FCONST_0, FCONST_1, FCONST_2 -> (double) (opcode - FCONST_0);
                    case DCONST_0, DCONST_1 -> (double) (opcode - DCONST_0);
                    case BIPUSH, SIPUSH -> ((IntInsnNode) instruction).operand;
                    case LDC -> ((LdcInsnNode) instruction).cst;
                    default -> null;
                };
        Term term = null;
        if (constant instanceof Double || constant instanceof Float) {
            term = Term.leaf("float", Double.doubleToLongBits(((Number) constant).doubleValue()));
        } else if (constant instanceof Number number) {
            term = Term.leaf(Term.INTEGER, number.longValue());
        }
        return known(super.newOperation(instruction), term);
    }

    @Override
    public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue operand)
            throws AnalyzerException {
        Term term = Symbol.termOf(operand);
        return known(
                super.unaryOperation(instruction, operand),
                switch (instruction.getOpcode()) {
                    case I2L, F2D, CHECKCAST -> term;
                    case ARRAYLENGTH -> length(term);
                    default -> null;
                });
    }

    @Override
    public BasicValue binaryOperation(AbstractInsnNode instruction, BasicValue a, BasicValue b)
            throws AnalyzerException {
        String kind =
                switch (instruction.getOpcode()) {
                    case IADD, LADD -> "add";
                    case ISUB, LSUB -> "subtract";
                    case LCMP, FCMPL, FCMPG, DCMPL, DCMPG -> Term.ORDER;
                    default -> null;
                };
        Term left = Symbol.termOf(a);
        Term right = Symbol.termOf(b);
        boolean isKnown = kind != null && left != null && right != null;
        return known(
                super.binaryOperation(instruction, a, b),
                isKnown ? Term.of(kind, left, right) : null);
    }

    @Override
    public BasicValue naryOperation(
            AbstractInsnNode instruction, List<? extends BasicValue> operands)
            throws AnalyzerException {
        boolean isLength =
                instruction instanceof MethodInsnNode call
                        && call.owner.equals("java/lang/String")
                        && call.name.equals("length");
        return known(
                super.naryOperation(instruction, operands),
                isLength ? length(Symbol.termOf(operands.get(0))) : null);
    }

    private static Term length(Term sequence) {
        return sequence == null ? null : Term.of("length", sequence);
    }

    static BasicValue known(BasicValue value, Term term) {
        return term == null ? value : new Symbol(value.getType(), term);
    }
}
