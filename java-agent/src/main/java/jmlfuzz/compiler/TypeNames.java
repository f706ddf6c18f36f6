package jmlfuzz.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import jmlfuzz.link.Json;

/** Describes types to the Rust process: as Java text, as descriptors, and by their shape. */
final class TypeNames {
    private static final String OBJECT = "java.lang.Object";

    private final Types types;
    private final Elements elements;
    private final GenericTypes generics;

    TypeNames(Compilation compilation) {
        types = compilation.task.getTypes();
        elements = compilation.task.getElements();
        generics = new GenericTypes(compilation);
    }

    Json describe(TypeMirror type) {
        Json json = new Json().put("text", text(type));
        json.put("generic", generics.describe(type)).put("supertypes", generics.supertypes(type));
        TypeMirror erased = erase(type);
        if (erased.getKind().isPrimitive()) {
            return json.put("shape", "primitive").put("primitive", text(erased));
        } else if (erased.getKind() == TypeKind.VOID || erased.getKind() == TypeKind.NULL) {
            return json.put("shape", erased.getKind().name().toLowerCase(Locale.ROOT));
        } else if (type instanceof ArrayType array) {
            return json.put("shape", "array").put("element", describe(array.getComponentType()));
        } else if (erased instanceof DeclaredType declared) {
            return describeClass(json, (TypeElement) declared.asElement());
        }
        return json.put("shape", "object").put("class", OBJECT);
    }

    private Json describeClass(Json json, TypeElement type) {
        String name = binaryName(type);
        if (type.getKind() == ElementKind.ENUM) {
            return json.put("shape", "enum").put("constants", GenericTypes.constants(type));
        }
        return switch (name) {
            case "java.lang.String" -> json.put("shape", "string");
            case "java.lang.Boolean",
                    "java.lang.Byte",
                    "java.lang.Short",
                    "java.lang.Character",
                    "java.lang.Integer",
                    "java.lang.Long",
                    "java.lang.Float",
                    "java.lang.Double" ->
                    json.put("shape", "boxed")
                            .put("primitive", text(types.unboxedType(type.asType())));
            default -> json.put("shape", "object").put("class", name);
        };
    }

    /** Text that can be written in a declaration or a cast: captures give way to their bounds. */
    String text(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> text(((ArrayType) type).getComponentType()) + "[]";
            case DECLARED -> classText((DeclaredType) type);
            case ERROR -> ((DeclaredType) type).asElement().toString();
            case INTERSECTION -> text(erase(((IntersectionType) type).getBounds().get(0)));
            case TYPEVAR -> isCapture(type) ? text(erase(type)) : variableName(type);
            case WILDCARD -> wildcardText((WildcardType) type);
            default ->
                    type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID
                            ? type.getKind().name().toLowerCase(Locale.ROOT)
                            : OBJECT;
        };
    }

    String declaration(TypeParameterElement parameter) {
        List<String> bounds = new ArrayList<>();
        for (TypeMirror bound : parameter.getBounds()) {
            bounds.add(text(bound));
        }
        String name = parameter.getSimpleName().toString();
        return bounds.isEmpty() ? name : name + " extends " + String.join(" & ", bounds);
    }

    String binaryName(TypeElement type) {
        return elements.getBinaryName(type).toString();
    }

    String descriptor(TypeMirror type) {
        TypeMirror erased = erase(type);
        return switch (erased.getKind()) {
            case ARRAY -> "[" + descriptor(((ArrayType) erased).getComponentType());
            case DECLARED, ERROR ->
                    "L" + binaryName((TypeElement) types.asElement(erased)).replace('.', '/') + ";";
            case BOOLEAN -> "Z";
            case LONG -> "J";
            default -> erased.getKind().name().substring(0, 1);
        };
    }

    TypeMirror erase(TypeMirror type) {
        return types.erasure(type);
    }

    private String classText(DeclaredType type) {
        TypeElement element = (TypeElement) type.asElement();
        if (element.getNestingKind() == NestingKind.ANONYMOUS) {
            List<? extends TypeMirror> interfaces = element.getInterfaces();
            return text(interfaces.isEmpty() ? element.getSuperclass() : interfaces.get(0));
        }
        String name = element.getQualifiedName().toString();
        if (element.getNestingKind() == NestingKind.MEMBER
                && type.getEnclosingType() instanceof DeclaredType outer
                && !outer.getTypeArguments().isEmpty()) {
            name = classText(outer) + "." + element.getSimpleName();
        }
        List<String> arguments = new ArrayList<>();
        for (TypeMirror argument : type.getTypeArguments()) {
            boolean inexact = isCapture(argument) || argument.getKind() == TypeKind.INTERSECTION;
            arguments.add(inexact ? "? extends " + text(argument) : text(argument));
        }
        return arguments.isEmpty() ? name : name + "<" + String.join(", ", arguments) + ">";
    }

    private String wildcardText(WildcardType wildcard) {
        if (wildcard.getExtendsBound() != null) {
            return "? extends " + text(wildcard.getExtendsBound());
        }
        TypeMirror lower = wildcard.getSuperBound();
        return lower == null || isCapture(lower) ? "?" : "? super " + text(lower);
    }

    private static boolean isCapture(TypeMirror type) {
        return type.getKind() == TypeKind.TYPEVAR && variableName(type).startsWith("<");
    }

    private static String variableName(TypeMirror type) {
        return ((TypeVariable) type).asElement().getSimpleName().toString();
    }
}
