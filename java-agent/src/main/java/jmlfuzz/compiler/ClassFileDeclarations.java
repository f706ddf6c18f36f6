package jmlfuzz.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.link.Json;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Lists classes that have no sources, in the form of {@link Declarations}. */
final class ClassFileDeclarations {
    private final Compilation compilation;
    private final Signatures signatures;
    private final Map<String, byte[]> files;

    /** The top-level and member classes, by internal name. javac shows no others. */
    private final Map<String, TypeElement> named = new HashMap<>();

    ClassFileDeclarations(Compilation compilation, Map<String, byte[]> files) {
        this.compilation = compilation;
        this.files = new TreeMap<>(files);
        signatures = new Signatures(compilation);
        Elements elements = compilation.task.getElements();
        for (String name : this.files.keySet()) {
            if (!named.containsKey(name) && isTopLevel(read(name, ClassReader.SKIP_CODE))) {
                addWithMembers(elements.getTypeElement(name.replace('/', '.')));
            }
        }
        compilation.precompiled.addAll(named.values());
    }

    /** A class comes before the classes inside it. */
    List<Json> all() {
        List<Json> classes = new ArrayList<>();
        for (String name : files.keySet()) {
            ClassNode file = read(name, ClassReader.SKIP_FRAMES);
            List<Json> fields = new ArrayList<>();
            List<Json> methods = new ArrayList<>();
            TypeElement type = named.get(name);
            Json described;
            if (type == null) {
                described = signatures.anonymous(name.replace('/', '.'), directSupertypes(file));
            } else {
                described = signatures.type(type).put("modifiers", signatures.modifiers(type));
                fields =
                        signatures.compiledVariables(
                                ElementFilter.fieldsIn(type.getEnclosedElements()));
                methods = methods(type, file);
            }
            described.put("compiled_from", sourcePath(file));
            classes.add(described.put("fields", fields).put("methods", methods));
        }
        return classes;
    }

    private ClassNode read(String name, int options) {
        ClassNode file = new ClassNode();
        ClassVersions.outline(files.get(name)).accept(file, options);
        return file;
    }

    private static List<String> directSupertypes(ClassNode file) {
        List<String> names = new ArrayList<>(file.interfaces);
        names.add(file.superName);
        names.replaceAll(name -> name.replace('/', '.'));
        return names;
    }

    private static boolean isTopLevel(ClassNode file) {
        return file.innerClasses.stream().noneMatch(inner -> inner.name.equals(file.name));
    }

    private void addWithMembers(TypeElement type) {
        if (type != null) {
            Elements elements = compilation.task.getElements();
            named.put(elements.getBinaryName(type).toString().replace('.', '/'), type);
            ElementFilter.typesIn(type.getEnclosedElements()).forEach(this::addWithMembers);
        }
    }

    /** Without debugging information, the name of the class file stands for that of the source. */
    private static String sourcePath(ClassNode file) {
        int start = file.name.lastIndexOf('/') + 1;
        String outermost = file.name.substring(start).replaceFirst("(?<=.)\\$.*", "");
        return file.name.substring(0, start)
                + Objects.requireNonNullElse(file.sourceFile, outermost + Jars.CLASS);
    }

    private List<Json> methods(TypeElement type, ClassNode file) {
        Map<String, Integer> lines = new HashMap<>();
        for (MethodNode method : file.methods) {
            lines.put(method.name + method.desc, firstLine(method));
        }
        Set<TypeElement> supertypes = signatures.supertypes(type);
        List<Json> methods = new ArrayList<>();
        for (Element member : type.getEnclosedElements()) {
            if (member instanceof ExecutableElement method) {
                String signature = method.getSimpleName() + signatures.descriptor(method);
                if (!isImplied(type, signature)) {
                    Json described = signatures.compiledMethod(method, supertypes);
                    methods.add(described.put("line", lines.get(signature)));
                }
            }
        }
        return methods;
    }

    /** Whether javac has made a method that no source declares. */
    private static boolean isImplied(TypeElement type, String signature) {
        boolean isOfEveryEnum =
                signature.startsWith("values()")
                        || signature.startsWith("valueOf(Ljava/lang/String;)");
        return signature.startsWith("<clinit>")
                || (isOfEveryEnum && type.getKind() == ElementKind.ENUM);
    }

    private static Integer firstLine(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LineNumberNode number) {
                return number.line;
            }
        }
        return null;
    }
}
