package jmlfuzz.instrument;

import java.util.List;
import java.util.function.Function;
import jmlfuzz.generated.input.Answer;
import jmlfuzz.generated.project.InvokerPlan;
import jmlfuzz.generated.project.StubMethodPlan;
import jmlfuzz.generated.project.StubPlan;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.input.Answers;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Generates the class of a stub, whose methods each pass their calls on to an {@link Answers}. Its
 * constructor takes the operands of those, and then the arguments of the superclass's constructor.
 */
final class StubClass implements Opcodes {
    private static final Type ANSWERS = Type.getType(Answers.class);
    private static final Type ANSWER = Type.getType(Answer.class);
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type OBJECTS = Type.getType(Object[].class);

    /** A stack frame with this name tells that the program has made the call, not the fuzzer. */
    private static final Method RELAY =
            new Method(Failure.LAMBDA_WRAPPER, OBJECT, new Type[] {ANSWERS, OBJECTS});

    private final Type self;
    private final InvokerPlan invoker;
    private final StubPlan plan;
    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

    StubClass(InvokerPlan invoker) {
        this.invoker = invoker;
        plan = invoker.stub();
        self = Type.getObjectType(invoker.owner().replace('.', '/'));
    }

    /** {@code checkerNumbers} gives null for a method without a contract. */
    byte[] generate(Function<StubMethodPlan, Integer> checkerNumbers) {
        String stubbed = plan.supertype().replace('.', '/');
        String superclass = plan.isInterface() ? OBJECT.getInternalName() : stubbed;
        String[] interfaces = plan.isInterface() ? new String[] {stubbed} : null;
        int access = ACC_PUBLIC | ACC_FINAL | ACC_SUPER;
        writer.visit(V17, access, self.getInternalName(), plan.signature(), superclass, interfaces);
        generateConstructor(Type.getObjectType(superclass), checkerNumbers);
        generateRelay();
        List<StubMethodPlan> methods = plan.methods();
        for (int i = 0; i < methods.size(); i++) {
            writer.visitField(ACC_PRIVATE, field(i), ANSWERS.getDescriptor(), null, null);
            for (String descriptor : methods.get(i).descriptors()) {
                generateMethod(new Method(methods.get(i).name(), descriptor), field(i));
            }
        }
        return writer.toByteArray();
    }

    /** The fields are set first, since the superclass's constructor may call the methods. */
    private void generateConstructor(Type superclass, Function<StubMethodPlan, Integer> numbers) {
        GeneratorAdapter code = begin(ACC_PUBLIC, new Method("<init>", invoker.descriptor()));
        int operand = 0;
        for (int i = 0; i < plan.methods().size(); i++) {
            StubMethodPlan method = plan.methods().get(i);
            Integer number = numbers.apply(method);
            code.loadThis();
            code.newInstance(ANSWERS);
            code.dup();
            code.getStatic(ANSWER, method.answer().name(), ANSWER);
            code.push(method.argument());
            code.push(number == null ? Answers.NO_CONTRACT : number);
            for (int part = 0; part < Answers.MOST_OPERANDS; part++) {
                if (part < method.operands()) {
                    code.loadArg(operand++);
                } else {
                    code.visitInsn(ACONST_NULL);
                }
            }
            Type[] parameters = {ANSWER, Type.INT_TYPE, Type.INT_TYPE, OBJECT, OBJECTS, OBJECT};
            code.invokeConstructor(ANSWERS, new Method("<init>", Type.VOID_TYPE, parameters));
            code.putField(self, field(i), ANSWERS);
        }
        Method inherited = new Method("<init>", plan.superDescriptor());
        code.loadThis();
        for (int left = inherited.getArgumentTypes().length; left > 0; left--) {
            code.loadArg(operand++);
        }
        code.invokeConstructor(superclass, inherited);
        end(code);
    }

    private void generateRelay() {
        GeneratorAdapter code = begin(ACC_PRIVATE | ACC_SYNTHETIC, RELAY);
        code.loadArg(0);
        code.loadThis();
        code.loadArg(1);
        code.invokeVirtual(ANSWERS, Method.getMethod("Object give(Object, Object[])"));
        end(code);
    }

    private void generateMethod(Method method, String field) {
        GeneratorAdapter code = begin(ACC_PUBLIC, method);
        code.loadThis();
        code.loadThis();
        code.getField(self, field, ANSWERS);
        code.loadArgArray();
        code.invokeVirtual(self, RELAY);
        if (method.getReturnType().getSize() == 0) {
            code.pop();
        } else {
            code.unbox(method.getReturnType());
        }
        end(code);
    }

    private GeneratorAdapter begin(int access, Method method) {
        return new GeneratorAdapter(access, method, null, null, writer);
    }

    private static void end(GeneratorAdapter code) {
        code.returnValue();
        code.endMethod();
    }

    private static String field(int method) {
        return "answers" + method;
    }
}
