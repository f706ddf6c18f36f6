package jmlfuzz.instrument;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.generated.project.InvokerPlan;
import jmlfuzz.instrument.contract.Checkers;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.Invoker;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Generates the {@link Invoker} that calls one method or constructor, or assigns one field. */
final class InvokerClass implements Opcodes {
    private static final Type INVOKER = Type.getType(Invoker.class);
    private static final Type DECODER = Type.getType(Decoder.class);
    private static final Type CHECKED_CALL = Type.getType(CheckedCall.class);
    private static final Type OBJECT = Type.getType(Object.class);
    private static final String RESULT = Invoker.RESULT;

    private final InvokerPlan plan;
    private final String name;
    private final String owner;
    private final boolean hasReceiver;

    /** The receiver, if there is one, and the arguments. Each has a field. */
    private final List<Type> operands = new ArrayList<>();

    private final Type self;
    private final Type result;
    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

    InvokerClass(InvokerPlan plan) {
        this.plan = plan;
        name = plan.className().replace('.', '/');
        owner = plan.owner().replace('.', '/');
        String descriptor = plan.descriptor();
        hasReceiver = plan.hasReceiver();
        if (hasReceiver) {
            operands.add(Type.getObjectType(owner));
        }
        operands.addAll(List.of(Type.getArgumentTypes(descriptor)));
        self = Type.getObjectType(name);
        result = isConstructor() ? Type.getObjectType(owner) : Type.getReturnType(descriptor);
    }

    /** For a method without a contract, {@code checkers} is null. */
    byte[] generate(Checkers checkers) {
        int access = ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC | ACC_SUPER;
        writer.visit(V17, access, name, null, INVOKER.getInternalName(), null);
        for (int i = 0; i < operands.size(); i++) {
            writer.visitField(ACC_PRIVATE, field(i), operands.get(i).getDescriptor(), null, null);
        }
        if (hasResult()) {
            writer.visitField(ACC_PRIVATE, RESULT, result.getDescriptor(), null, null);
        }
        GeneratorAdapter constructor = begin("<init>", Type.VOID_TYPE);
        constructor.loadThis();
        constructor.invokeConstructor(INVOKER, Method.getMethod("void <init>()"));
        end(constructor);
        generateRead();
        generateCall();
        if (checkers != null) {
            generateChecks(checkers);
        }
        if (checkers != null && checkers.given != null) {
            generatePairCheck("given", checkers.call(checkers.given), false);
            generatePairCheck("relate", checkers.call(checkers.relate), hasResult());
        }
        if (hasReceiver) {
            GeneratorAdapter receiver = begin("receiver", OBJECT);
            loadOperands(receiver, 0, 1);
            end(receiver);
        }
        if (plan.hasLaws()) {
            generateForLaws();
        }
        return writer.toByteArray();
    }

    /** A method with laws has a receiver, and at most two arguments, which are objects. */
    private void generateForLaws() {
        if (operands.size() > 1) {
            GeneratorAdapter argument = begin("argument", OBJECT, Type.INT_TYPE);
            loadOperands(argument, 1, 2);
            loadOperands(argument, operands.size() - 1, operands.size());
            argument.loadArg(0);
            String choice = "Object choose(Object, Object, int)";
            argument.invokeStatic(INVOKER, Method.getMethod(choice));
            end(argument);
        }
        if (result.equals(Type.BOOLEAN_TYPE)) {
            GeneratorAdapter answer = begin("answer", result);
            loadResult(answer);
            end(answer);
        }
    }

    private void generateRead() {
        GeneratorAdapter code = begin("read", Type.VOID_TYPE, DECODER);
        for (int i = 0; i < operands.size(); i++) {
            Type operand = operands.get(i);
            code.loadThis();
            if (i == 0 && plan.isOnTestInstance()) {
                code.loadArg(0);
                code.push(!plan.takesBytes());
                code.invokeVirtual(DECODER, Method.getMethod("Object readTestInstance(boolean)"));
                code.checkCast(operand);
            } else if (plan.provider() != null) {
                Type provider = Type.getObjectType(plan.provider().replace('.', '/'));
                code.newInstance(provider);
                code.dup();
                readReference(code, "readReference", Type.getType(byte[].class));
                code.invokeConstructor(provider, ProviderClass.CONSTRUCTOR);
            } else if (isReference(operand)) {
                boolean isOwn = i == 0 && plan.needsOwnReceiver();
                readReference(code, isOwn ? "readOwn" : "readReference", operand);
            } else {
                code.loadArg(0);
                String primitive = operand.getClassName();
                String reader = "read" + Character.toUpperCase(primitive.charAt(0));
                code.invokeVirtual(
                        DECODER, new Method(reader + primitive.substring(1), operand, new Type[0]));
            }
            code.putField(self, field(i), operand);
        }
        end(code);
    }

    private static void readReference(GeneratorAdapter code, String reader, Type type) {
        code.loadArg(0);
        code.push(type);
        code.invokeVirtual(DECODER, Method.getMethod("Object " + reader + "(Class)"));
        code.checkCast(type);
    }

    private void generateCall() {
        boolean inInterface = plan.isInInterface();
        GeneratorAdapter code = begin("call", OBJECT);
        if (hasResult()) {
            code.loadThis();
        }
        int opcode = hasReceiver ? inInterface ? INVOKEINTERFACE : INVOKEVIRTUAL : INVOKESTATIC;
        if (isConstructor()) {
            code.newInstance(result);
            code.dup();
            opcode = INVOKESPECIAL;
        }
        loadOperands(code, 0, operands.size());
        if (plan.forcesState()) {
            code.valueOf(operands.get(1));
            code.push(operands.get(0));
            code.push(plan.member());
            String write = "void write(Object, Object, Class, String)";
            code.invokeStatic(Type.getType(Fields.class), Method.getMethod(write));
        } else if (plan.isAssignment()) {
            String type = operands.get(operands.size() - 1).getDescriptor();
            code.visitFieldInsn(hasReceiver ? PUTFIELD : PUTSTATIC, owner, plan.member(), type);
        } else {
            code.visitMethodInsn(opcode, owner, plan.member(), plan.descriptor(), inInterface);
        }
        if (hasResult()) {
            code.putField(self, RESULT, result);
        }
        if (isReference(result)) {
            loadResult(code);
        } else {
            code.visitInsn(ACONST_NULL);
        }
        end(code);
    }

    private void generateChecks(Checkers checkers) {
        GeneratorAdapter enter = begin("enter", CHECKED_CALL);
        loadOperands(enter, 0, checkers.needsReceiver(checkers.enter) ? 1 : 0);
        loadParameters(enter, checkers);
        checkers.call(checkers.enter).accept(enter);
        end(enter);

        GeneratorAdapter returned = begin("returned", Type.VOID_TYPE, CHECKED_CALL);
        loadForExit(returned, checkers, checkers.returned);
        if (hasResult() && !isConstructor()) {
            loadResult(returned);
        }
        checkers.call(checkers.returned).accept(returned);
        end(returned);

        GeneratorAdapter threw =
                begin("threw", Type.VOID_TYPE, CHECKED_CALL, Type.getType(Throwable.class));
        loadForExit(threw, checkers, checkers.threw);
        threw.loadArg(1);
        checkers.call(checkers.threw).accept(threw);
        end(threw);
    }

    private void generatePairCheck(String stage, MethodInsnNode checker, boolean withResults) {
        GeneratorAdapter code = begin(stage, Type.VOID_TYPE, CHECKED_CALL, Type.INT_TYPE, INVOKER);
        int firstArgument = hasReceiver ? 1 : 0;
        loadOperands(code, 0, firstArgument);
        code.loadArgs(0, 2);
        loadOperands(code, firstArgument, operands.size());
        for (int i = 0; i < operands.size(); i++) {
            loadFromSecond(code, field(i), operands.get(i));
        }
        if (withResults) {
            loadResult(code);
            loadFromSecond(code, RESULT, result);
        }
        checker.accept(code);
        end(code);
    }

    private void loadFromSecond(GeneratorAdapter code, String field, Type type) {
        code.loadArg(2);
        code.checkCast(self);
        code.getField(self, field, type);
    }

    private void loadForExit(GeneratorAdapter code, Checkers checkers, MethodNode checker) {
        if (isConstructor() && checkers.needsReceiver(checker)) {
            loadResult(code);
        } else if (checkers.needsReceiver(checker)) {
            loadOperands(code, 0, 1);
        }
        code.loadArg(0);
        loadParameters(code, checkers);
    }

    /** Loads the declared parameters alone: checkers do not take an inner class's outer object. */
    private void loadParameters(GeneratorAdapter code, Checkers checkers) {
        loadOperands(code, operands.size() - checkers.parameters().length, operands.size());
    }

    private void loadOperands(GeneratorAdapter code, int from, int to) {
        for (int i = from; i < to; i++) {
            code.loadThis();
            code.getField(self, field(i), operands.get(i));
        }
    }

    private void loadResult(GeneratorAdapter code) {
        code.loadThis();
        code.getField(self, RESULT, result);
    }

    private GeneratorAdapter begin(String methodName, Type returns, Type... parameters) {
        return new GeneratorAdapter(
                ACC_PUBLIC, new Method(methodName, returns, parameters), null, null, writer);
    }

    private static void end(GeneratorAdapter code) {
        code.returnValue();
        code.endMethod();
    }

    private boolean isConstructor() {
        return plan.member().equals("<init>");
    }

    private boolean hasResult() {
        return result.getSize() > 0;
    }

    private static boolean isReference(Type type) {
        return type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY;
    }

    private static String field(int operand) {
        return "operand" + operand;
    }
}
