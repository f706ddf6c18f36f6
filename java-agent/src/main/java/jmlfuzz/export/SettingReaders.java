package jmlfuzz.export;

import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jmlfuzz.generated.jvm.Names;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Inspects the stack to find the code that is reading an environment variable or a property. */
final class SettingReaders {
    /** Shows hidden frames, since that of a method reference like {@code System::getenv} is one. */
    private static final StackWalker STACK =
            StackWalker.getInstance(
                    Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    /** Classes that only pass the value on to their caller, as {@code Integer.getInteger} does. */
    private static final Set<Class<?>> FORWARDING_CLASSES =
            Set.of(System.class, Integer.class, Long.class, Boolean.class);

    private static final List<String> FORWARDING_PACKAGES =
            List.of(
                    Names.AGENT_PACKAGE,
                    "java.lang.invoke.",
                    "java.lang.reflect.",
                    "jdk.internal.reflect.");

    /** Two, since the method that reads may be a helper whose caller compares the value. */
    private static final int MOST_FRAMES = 2;

    private static final int MOST_CONSTANTS = 16;
    private static final int LONGEST_CONSTANT = 40;

    private final Map<String, List<String>> byMethod = new ConcurrentHashMap<>();

    /** False if the JDK reads the setting for its own use. */
    static boolean isProgramReading() {
        return STACK.walk(frames -> callers(frames).limit(1).anyMatch(SettingReaders::isOfProgram));
    }

    /** The string constants with which the reading code may compare the value, likeliest first. */
    List<String> constants() {
        List<StackFrame> nearest =
                STACK.walk(
                        all ->
                                callers(all)
                                        .filter(SettingReaders::isOfProgram)
                                        .limit(MOST_FRAMES)
                                        .toList());
        List<String> constants = new ArrayList<>();
        for (StackFrame frame : nearest) {
            String method = frame.getClassName() + "#" + frame.getMethodName();
            constants.addAll(byMethod.computeIfAbsent(method, key -> constantsNear(frame)));
        }
        return constants;
    }

    private static Stream<StackFrame> callers(Stream<StackFrame> frames) {
        return frames.filter(
                frame ->
                        !FORWARDING_CLASSES.contains(frame.getDeclaringClass())
                                && FORWARDING_PACKAGES.stream()
                                        .noneMatch(frame.getClassName()::startsWith));
    }

    /** Whether a stack frame is outside the JDK's modules, and so in the program or a library. */
    private static boolean isOfProgram(StackFrame frame) {
        Module module = frame.getDeclaringClass().getModule();
        return module.getLayer() != ModuleLayer.boot()
                || !module.getName().startsWith("java.") && !module.getName().startsWith("jdk.");
    }

    /**
     * The string constants of a stack frame's method, followed by those of the rest of its class.
     */
    private static List<String> constantsNear(StackFrame frame) {
        String file = "/" + frame.getClassName().replace('.', '/') + ".class";
        ClassNode type = new ClassNode();
        try (InputStream in = frame.getDeclaringClass().getResourceAsStream(file)) {
            new ClassReader(in).accept(type, ClassReader.SKIP_DEBUG);
        } catch (IOException | IllegalArgumentException generatedOrTooNew) {
            return List.of();
        }
        List<String> own = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof LdcInsnNode load
                        && load.cst instanceof String text
                        && text.length() <= LONGEST_CONSTANT) {
                    (method.name.equals(frame.getMethodName()) ? own : others).add(text);
                }
            }
        }
        own.addAll(others);
        return own.stream().distinct().limit(MOST_CONSTANTS).toList();
    }
}
