package jmlfuzz.compiler.classes;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.link.Json;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypePath;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;

/**
 * Lists the annotations in class files, for {@code src/java/annotation.rs}. Before JDK 22, javac
 * shows no annotation on the types in a class file.
 */
public final class Annotations {
    private static final String OF_JDK = "java/";

    private final List<Json> uses = new ArrayList<>();

    /** The internal names of the annotations that are used. */
    private final Set<String> types = new TreeSet<>();

    private Annotations() {}

    /** Where an annotation stands. A class has no member, and a field no descriptor. */
    private record Place(String owner, String member, String descriptor, Integer parameter) {
        Place ofParameter(int index) {
            return new Place(owner, member, descriptor, index);
        }
    }

    /**
     * Also lists the annotations on those annotations, and on the packages, as far as the loader
     * finds their class files.
     */
    public static List<Json> of(Map<String, byte[]> classes, ClassLoader loader)
            throws IOException {
        Annotations annotations = new Annotations();
        Set<String> others = new TreeSet<>();
        for (Map.Entry<String, byte[]> type : classes.entrySet()) {
            annotations.addClass(type.getValue(), true);
            String name = type.getKey();
            others.add(name.substring(0, name.lastIndexOf('/') + 1) + "package-info");
        }
        annotations.addAll(others, classes, loader);
        annotations.addAll(new TreeSet<>(annotations.types), classes, loader);
        return annotations.uses;
    }

    private void addAll(Set<String> names, Map<String, byte[]> known, ClassLoader loader)
            throws IOException {
        for (String name : names) {
            try (InputStream in = loader.getResourceAsStream(name + ".class")) {
                if (in != null && !known.containsKey(name)) {
                    addClass(in.readAllBytes(), false);
                }
            }
        }
    }

    private void addClass(byte[] file, boolean withMembers) {
        ClassNode type = new ClassNode();
        ClassVersions.outline(file).accept(type, ClassReader.SKIP_CODE);
        String owner = type.name.replace('/', '.');
        Place whole = new Place(owner, null, null, null);
        add(whole, type.visibleAnnotations);
        add(whole, type.invisibleAnnotations);
        for (FieldNode field : withMembers ? type.fields : List.<FieldNode>of()) {
            Place place = new Place(owner, field.name, null, null);
            add(place, field.visibleAnnotations);
            add(place, field.invisibleAnnotations);
            add(place, field.visibleTypeAnnotations);
            add(place, field.invisibleTypeAnnotations);
        }
        for (MethodNode method : withMembers ? type.methods : List.<MethodNode>of()) {
            if ((method.access & Opcodes.ACC_SYNTHETIC) == 0) {
                addMethod(new Place(owner, method.name, method.desc, null), method);
            }
        }
    }

    private void addMethod(Place place, MethodNode method) {
        add(place, method.visibleAnnotations);
        add(place, method.invisibleAnnotations);
        add(place, method.visibleTypeAnnotations);
        add(place, method.invisibleTypeAnnotations);
        addParameters(place, method.visibleParameterAnnotations);
        addParameters(place, method.invisibleParameterAnnotations);
    }

    private void addParameters(Place place, List<AnnotationNode>[] parameters) {
        for (int i = 0; parameters != null && i < parameters.length; i++) {
            add(place.ofParameter(i), parameters[i]);
        }
    }

    private void add(Place place, List<? extends AnnotationNode> annotations) {
        for (int i = 0; annotations != null && i < annotations.size(); i++) {
            if (!(annotations.get(i) instanceof TypeAnnotationNode onType)) {
                add(place, annotations.get(i), null);
                continue;
            }
            TypeReference target = new TypeReference(onType.typeRef);
            switch (target.getSort()) {
                case TypeReference.FIELD, TypeReference.METHOD_RETURN ->
                        add(place, onType, steps(onType.typePath));
                case TypeReference.METHOD_FORMAL_PARAMETER ->
                        add(
                                place.ofParameter(target.getFormalParameterIndex()),
                                onType,
                                steps(onType.typePath));
                default -> {}
            }
        }
    }

    private void add(Place place, AnnotationNode annotation, List<Integer> path) {
        String name = Type.getType(annotation.desc).getInternalName();
        if (!name.startsWith(OF_JDK)) {
            types.add(name);
            uses.add(
                    new Json()
                            .put("class", place.owner())
                            .put("member", place.member())
                            .put("descriptor", place.descriptor())
                            .put("parameter", place.parameter())
                            .put("path", path)
                            .put("annotation", describe(annotation)));
        }
    }

    /** The element of an array is its part 0. A wildcard and its bound count as one type. */
    private static List<Integer> steps(TypePath path) {
        List<Integer> steps = new ArrayList<>();
        for (int i = 0; path != null && i < path.getLength(); i++) {
            if (path.getStep(i) == TypePath.ARRAY_ELEMENT) {
                steps.add(0);
            } else if (path.getStep(i) == TypePath.TYPE_ARGUMENT) {
                steps.add(path.getStepArgument(i));
            }
        }
        return steps;
    }

    private static Json describe(AnnotationNode annotation) {
        Json values = new Json();
        for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
            values.put((String) annotation.values.get(i), value(annotation.values.get(i + 1)));
        }
        String name = Type.getType(annotation.desc).getClassName();
        return new Json().put("name", name).put("values", values);
    }

    /** A variant of the Rust type {@code Element}. */
    private static Json value(Object value) {
        if (value instanceof AnnotationNode nested) {
            return new Json().put("annotation", describe(nested));
        } else if (value instanceof String text) {
            return new Json().put("text", text.chars().boxed().toList());
        } else if (value instanceof String[] constant) {
            return new Json().put("word", constant[1]);
        } else if (value instanceof Type type) {
            return new Json().put("word", type.getClassName());
        } else if (value instanceof Character letter) {
            return value((int) letter);
        } else if (!(value instanceof List || value.getClass().isArray())) {
            return new Json().put("word", value.toString());
        }
        Object array = value instanceof List<?> list ? list.toArray() : value;
        List<Json> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(array); i++) {
            items.add(value(Array.get(array, i)));
        }
        return new Json().put("list", items);
    }
}
