package jmlfuzz.instrument;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.runtime.contract.Checks;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What the program's classes extend and declare, read from their class files. */
public final class Hierarchy {
    private static final String RUNTIME = Checks.class.getPackageName().replace('.', '/') + "/";

    private final Map<String, byte[]> classes;
    private final Map<String, ClassNode> outlines = new HashMap<>();

    Hierarchy(Map<String, byte[]> classes) {
        this.classes = classes;
    }

    /** A class and its superclasses and interfaces, nearest first, without those of libraries. */
    public List<ClassNode> withSupertypes(String name) {
        List<ClassNode> found = new ArrayList<>();
        add(name, found);
        for (int i = 0; i < found.size(); i++) {
            add(found.get(i).superName, found);
            for (String interfaceName : found.get(i).interfaces) {
                add(interfaceName, found);
            }
        }
        return found;
    }

    /**
     * The class outside the program through which a call gets its method: the class that the call
     * names, or its nearest such superclass. Null if the program declares the method.
     */
    public String libraryOf(MethodInsnNode call) {
        if (call.owner.startsWith(RUNTIME)) {
            // JML statements in a method's body call the agent's runtime, which changes none of the
            // program's objects. Taking it for a library would cost a search of the heap for each
            // call.
            return null;
        }
        for (ClassNode type : withSupertypes(call.owner)) {
            for (MethodNode method : type.methods) {
                if (method.name.equals(call.name) && method.desc.equals(call.desc)) {
                    return null;
                }
            }
        }
        String owner = call.owner;
        while (classes.containsKey(owner)) {
            owner = outline(owner).superName;
        }
        return owner;
    }

    private void add(String name, List<ClassNode> found) {
        if (name != null && classes.containsKey(name) && !found.contains(outline(name))) {
            found.add(outline(name));
        }
    }

    private ClassNode outline(String name) {
        ClassNode type = outlines.get(name);
        if (type == null) {
            type = new ClassNode();
            ClassVersions.outline(classes.get(name)).accept(type, ClassReader.SKIP_CODE);
            outlines.put(name, type);
        }
        return type;
    }
}
