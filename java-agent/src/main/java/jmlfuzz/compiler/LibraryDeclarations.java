package jmlfuzz.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import jmlfuzz.generated.project.DescribeLibraries;
import jmlfuzz.link.Json;

/**
 * Lists some classes of the JDK and the dependencies, in the form of {@link Declarations}. Only the
 * members that a program can use or must implement are listed.
 */
final class LibraryDeclarations {
    private final Compilation compilation;
    private final Elements elements;
    private final Types types;
    private final Signatures signatures;
    private final Map<String, TypeElement> chosen = new TreeMap<>();

    private LibraryDeclarations(Compilation compilation) {
        this.compilation = compilation;
        elements = compilation.task.getElements();
        types = compilation.task.getTypes();
        signatures = new Signatures(compilation);
    }

    /** A name that the class path lacks is passed over. */
    static List<Json> of(Compilation compilation, DescribeLibraries request) {
        LibraryDeclarations library = new LibraryDeclarations(compilation);
        for (String name : request.classes()) {
            library.choose(library.signatures.find(name));
        }
        for (String name : request.withRelatives()) {
            library.chooseWithRelatives(library.signatures.find(name));
        }
        return library.chosen.values().stream().map(library::describe).toList();
    }

    private void choose(TypeElement type) {
        if (type != null
                && type.asType().getKind() == TypeKind.DECLARED
                && chosen.put(elements.getBinaryName(type).toString(), type) == null) {
            signatures.supertypes(type).forEach(this::choose);
            choose(type.getEnclosingElement() instanceof TypeElement outer ? outer : null);
        }
    }

    private void chooseWithRelatives(TypeElement type) {
        if (type != null) {
            choose(type);
            chooseRelativesIn(elements.getPackageOf(type), type);
        }
    }

    private void chooseRelativesIn(Element scope, TypeElement wanted) {
        for (TypeElement other : ElementFilter.typesIn(scope.getEnclosedElements())) {
            if (other.getModifiers().contains(Modifier.PUBLIC)) {
                choose(isRelative(other, wanted) ? other : null);
                chooseRelativesIn(other, wanted);
            }
        }
    }

    /** A subclass, a builder, or a class with a factory or a constant of the wanted type. */
    private boolean isRelative(TypeElement other, TypeElement wanted) {
        boolean mayBuild =
                other.getQualifiedName().toString().startsWith(wanted.getQualifiedName().toString())
                        || other.getSimpleName().toString().endsWith("Builder");
        for (Element member : other.getEnclosedElements()) {
            Set<Modifier> modifiers = member.getModifiers();
            TypeMirror given =
                    member instanceof ExecutableElement method
                            ? method.getReturnType()
                            : member.asType();
            if (modifiers.contains(Modifier.PUBLIC)
                    && (mayBuild || modifiers.contains(Modifier.STATIC))
                    && !(member instanceof TypeElement)
                    && fits(given, wanted)) {
                return true;
            }
        }
        return fits(other.asType(), wanted);
    }

    private boolean fits(TypeMirror type, TypeElement wanted) {
        return type.getKind() == TypeKind.DECLARED
                && types.isSubtype(types.erasure(type), types.erasure(wanted.asType()));
    }

    private Json describe(TypeElement type) {
        // This makes the description of the class's own type list its supertypes.
        compilation.precompiled.add(type);
        Json described = signatures.type(type).put("modifiers", signatures.modifiers(type));
        compilation.precompiled.remove(type);
        Set<TypeElement> supertypes = signatures.supertypes(type);
        List<Json> methods = new ArrayList<>();
        List<Element> fields = new ArrayList<>();
        for (Element member : type.getEnclosedElements()) {
            Set<Modifier> modifiers = member.getModifiers();
            boolean isOpen =
                    modifiers.contains(Modifier.PUBLIC)
                            || modifiers.contains(Modifier.PROTECTED)
                            || modifiers.contains(Modifier.ABSTRACT);
            if (isOpen && member instanceof ExecutableElement method) {
                methods.add(signatures.compiledMethod(method, supertypes));
            } else if (isOpen && member.getKind().isField()) {
                fields.add(member);
            }
        }
        return described
                .put("compiled_from", sourcePath(type))
                .put("fields", signatures.compiledVariables(fields))
                .put("methods", methods);
    }

    private static String sourcePath(TypeElement type) {
        return type.getEnclosingElement() instanceof TypeElement outer
                ? sourcePath(outer)
                : type.getQualifiedName().toString().replace('.', '/') + Jars.CLASS;
    }
}
