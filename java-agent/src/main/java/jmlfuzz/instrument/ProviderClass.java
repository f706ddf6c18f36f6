package jmlfuzz.instrument;

import jmlfuzz.runtime.provider.Provider;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** Generates the subclass of {@link Provider} that implements Jazzer's interface. */
final class ProviderClass implements Opcodes {
    static final Method CONSTRUCTOR = Method.getMethod("void <init>(byte[])");

    private ProviderClass() {}

    static byte[] generate(String name, Type implemented) {
        Type provider = Type.getType(Provider.class);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        int access = ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC | ACC_SUPER;
        String[] interfaces = {implemented.getInternalName()};
        writer.visit(V17, access, name, null, provider.getInternalName(), interfaces);
        GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, CONSTRUCTOR, null, null, writer);
        code.loadThis();
        code.loadArgs();
        code.invokeConstructor(provider, CONSTRUCTOR);
        code.returnValue();
        code.endMethod();
        return writer.toByteArray();
    }
}
