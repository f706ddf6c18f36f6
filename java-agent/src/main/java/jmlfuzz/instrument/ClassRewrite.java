package jmlfuzz.instrument;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.instrument.coverage.Constants;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class whose methods have been rewritten. A method that would outgrow the JVM's limit of 64 KiB
 * is left as it was, and so are all methods if the class itself would grow too large.
 *
 * @param tooLarge the methods that are left as they were
 */
public record ClassRewrite(byte[] bytes, Constants constants, List<MethodNode> tooLarge) {
    /** The changes to make. They start over on a fresh copy whenever a method proves too large. */
    public interface Steps {
        void begin(ClassNode type);

        void rewrite(ClassNode type, MethodNode method, Constants constants);
    }

    public static ClassRewrite of(byte[] classFile, Steps steps) {
        Set<String> leftAlone = new HashSet<>();
        while (true) {
            ClassNode type = new ClassNode();
            new ClassReader(classFile).accept(type, ClassReader.EXPAND_FRAMES);
            steps.begin(type);
            Constants constants = new Constants();
            List<MethodNode> unchanged = new ArrayList<>();
            for (MethodNode method : type.methods) {
                if (leftAlone.contains(method.name + method.desc)) {
                    unchanged.add(method);
                } else {
                    steps.rewrite(type, method, constants);
                }
                LoaderDelegation.insert(type, method);
            }
            try {
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                type.accept(writer);
                return new ClassRewrite(writer.toByteArray(), constants, unchanged);
            } catch (MethodTooLargeException tooLarge) {
                if (!leftAlone.add(tooLarge.getMethodName() + tooLarge.getDescriptor())) {
                    throw tooLarge;
                }
            } catch (ClassTooLargeException tooLarge) {
                int before = leftAlone.size();
                for (MethodNode method : type.methods) {
                    leftAlone.add(method.name + method.desc);
                }
                if (leftAlone.size() == before) {
                    throw tooLarge;
                }
            }
        }
    }
}
