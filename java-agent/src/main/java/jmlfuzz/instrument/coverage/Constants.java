package jmlfuzz.instrument.coverage;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.link.Json;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The constants in a class's code, which make good inputs. */
public final class Constants {
    private static final int LONGEST_STRING = 64;

    private final Set<Long> integers = new LinkedHashSet<>();
    private final Set<Long> floatBits = new LinkedHashSet<>();
    private final Set<List<Integer>> strings = new LinkedHashSet<>();

    public void collect(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LdcInsnNode load) {
                add(load.cst);
            } else if (instruction instanceof IntInsnNode push
                    && push.getOpcode() != Opcodes.NEWARRAY) {
                add(push.operand);
            }
            for (int key : Bytecode.switchKeys(instruction)) {
                add(key);
            }
        }
    }

    public Json toJson() {
        return new Json()
                .put("integers", integers)
                .put("float_bits", floatBits)
                .put("strings", strings);
    }

    private void add(Object constant) {
        if (constant instanceof Float || constant instanceof Double) {
            floatBits.add(Double.doubleToLongBits(((Number) constant).doubleValue()));
        } else if (constant instanceof Number number) {
            integers.add(number.longValue());
        } else if (constant instanceof String text && text.length() <= LONGEST_STRING) {
            List<Integer> codeUnits = new ArrayList<>();
            for (char unit : text.toCharArray()) {
                codeUnits.add((int) unit);
            }
            strings.add(codeUnits);
        }
    }
}
