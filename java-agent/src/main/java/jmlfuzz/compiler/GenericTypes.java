package jmlfuzz.compiler;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import jmlfuzz.link.Json;

/** Describes types with their arguments and bounds. {@code src/java/generic.rs} reads them. */
final class GenericTypes {
    private final Compilation compilation;

    /** The variables whose bounds are being described, which those bounds may name again. */
    private final List<Element> open = new ArrayList<>();

    GenericTypes(Compilation compilation) {
        this.compilation = compilation;
    }

    Json describe(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> new Json().put("array", describe(((ArrayType) type).getComponentType()));
            case DECLARED -> new Json().put("class", describeClass((DeclaredType) type));
            case TYPEVAR -> describeVariable((TypeVariable) type);
            case WILDCARD -> describeWildcard((WildcardType) type);
            default ->
                    type.getKind().isPrimitive()
                            ? new Json()
                                    .put(
                                            "primitive",
                                            type.getKind().name().toLowerCase(Locale.ROOT))
                            : new Json().put("other", null);
        };
    }

    /** All that a class of the program extends, in terms of its own variables. Else nothing. */
    List<Json> supertypes(TypeMirror type) {
        Map<Element, Json> found = new LinkedHashMap<>();
        if (type instanceof DeclaredType declared
                && declared.asElement().asType() == type
                && compilation.isOfProgram(declared.asElement())) {
            addSupertypes(type, found);
        }
        return new ArrayList<>(found.values());
    }

    static List<Object> constants(TypeElement type) {
        List<Object> constants = new ArrayList<>();
        for (Element member : type.getEnclosedElements()) {
            if (member.getKind() == ElementKind.ENUM_CONSTANT) {
                constants.add(member.getSimpleName());
            }
        }
        return constants;
    }

    private void addSupertypes(TypeMirror type, Map<Element, Json> found) {
        for (TypeMirror direct : compilation.task.getTypes().directSupertypes(type)) {
            if (direct instanceof DeclaredType declared
                    && found.putIfAbsent(declared.asElement(), describe(direct)) == null) {
                addSupertypes(direct, found);
            }
        }
    }

    private Json describeClass(DeclaredType type) {
        TypeElement element = (TypeElement) type.asElement();
        TypeMirror outer = type.getEnclosingType();
        return new Json()
                .put("binary_name", compilation.task.getElements().getBinaryName(element))
                .put("name", element.getQualifiedName())
                .put("arguments", describeAll(type.getTypeArguments()))
                .put("outer", outer.getKind() == TypeKind.DECLARED ? describe(outer) : null)
                .put(
                        "constants",
                        element.getKind() == ElementKind.ENUM ? constants(element) : null);
    }

    private Json describeVariable(TypeVariable type) {
        Element element = type.asElement();
        List<Json> bounds = List.of();
        boolean isCapture = element.getSimpleName().toString().startsWith("<");
        if (element instanceof TypeParameterElement parameter
                && !isCapture
                && !open.contains(element)) {
            open.add(element);
            bounds = describeAll(parameter.getBounds());
            open.remove(element);
        }
        return new Json()
                .put(
                        "variable",
                        new Json().put("name", element.getSimpleName()).put("bounds", bounds));
    }

    private Json describeWildcard(WildcardType type) {
        if (type.getExtendsBound() != null) {
            return new Json().put("extends", describe(type.getExtendsBound()));
        } else if (type.getSuperBound() != null) {
            return new Json().put("super", describe(type.getSuperBound()));
        }
        return new Json().put("any", null);
    }

    private List<Json> describeAll(List<? extends TypeMirror> types) {
        List<Json> described = new ArrayList<>();
        for (TypeMirror type : types) {
            described.add(describe(type));
        }
        return described;
    }
}
