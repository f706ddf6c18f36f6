package jmlfuzz.compiler;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import jmlfuzz.link.Json;

/** The parts of a declaration that a source file and a class file both tell. */
final class Signatures {
    private final Compilation compilation;
    private final TypeNames names;

    Signatures(Compilation compilation) {
        this.compilation = compilation;
        names = new TypeNames(compilation);
    }

    Json type(TypeElement type) {
        List<String> supertypeNames = new ArrayList<>();
        for (TypeElement supertype : supertypes(type)) {
            supertypeNames.add(names.binaryName(supertype));
        }
        return new Json()
                .put("binary_name", names.binaryName(type))
                .put("name", type.getQualifiedName())
                .put("type", names.describe(type.asType()))
                .put("kind", type.getKind().name().toLowerCase(Locale.ROOT))
                .put("nesting", type.getNestingKind().name().toLowerCase(Locale.ROOT))
                .put("supertypes", supertypeNames);
    }

    /** Null if the class path has no top-level or member class of this binary name. */
    TypeElement find(String binaryName) {
        Elements elements = compilation.task.getElements();
        TypeElement nested = elements.getTypeElement(binaryName.replace('$', '.'));
        return nested == null ? elements.getTypeElement(binaryName) : nested;
    }

    /**
     * For a class that no other code can name, and whose members are left unsaid. {@code direct}
     * has the binary names of its superclass and its interfaces.
     */
    Json anonymous(String binaryName, List<String> direct) {
        TypeElement object = compilation.task.getElements().getTypeElement("java.lang.Object");
        Set<String> supertypeNames = new LinkedHashSet<>(direct);
        for (String name : direct) {
            TypeElement type = find(name);
            for (TypeElement above : type == null ? Set.<TypeElement>of() : supertypes(type)) {
                supertypeNames.add(names.binaryName(above));
            }
        }
        return new Json()
                .put("binary_name", binaryName)
                .put("name", "")
                .put("type", names.describe(object.asType()))
                .put("kind", "class")
                .put("nesting", "anonymous")
                .put("supertypes", new ArrayList<>(supertypeNames))
                .put("modifiers", new Json().put("words", List.of()));
    }

    Json method(ExecutableElement method, Set<TypeElement> supertypes) {
        List<String> thrown = new ArrayList<>();
        for (TypeMirror exception : method.getThrownTypes()) {
            thrown.add(names.text(names.erase(exception)));
        }
        return new Json()
                .put("name", method.getSimpleName())
                .put("descriptor", descriptor(method))
                .put("type_parameters", typeParameters(method))
                .put("own_type_parameters", method.getTypeParameters().size())
                .put("result", names.describe(method.getReturnType()))
                .put("throws", thrown)
                .put("overrides", overridden(method, supertypes));
    }

    Json compiledMethod(ExecutableElement method, Set<TypeElement> supertypes) {
        return method(method, supertypes)
                .put("origin", "class_file")
                .put("modifiers", modifiers(method))
                .put("parameters", compiledVariables(method.getParameters()));
    }

    List<Json> compiledVariables(List<? extends Element> variables) {
        List<Json> described = new ArrayList<>();
        for (Element each : variables) {
            described.add(variable(each).put("modifiers", modifiers(each)));
        }
        return described;
    }

    Json variable(Element variable) {
        return new Json()
                .put("name", variable.getSimpleName())
                .put("type", names.describe(variable.asType()))
                .put("erased", names.text(names.erase(variable.asType())));
    }

    Json modifiers(Element element) {
        List<String> words = new ArrayList<>();
        for (Modifier modifier : element.getModifiers()) {
            words.add(modifier.toString());
        }
        TypeMirror type =
                element instanceof ExecutableElement method
                        ? method.getReturnType()
                        : element.asType();
        List<AnnotationMirror> annotations = new ArrayList<>(element.getAnnotationMirrors());
        annotations.addAll(type.getAnnotationMirrors());
        for (AnnotationMirror annotation : annotations) {
            words.add("@" + annotation.getAnnotationType().asElement().getSimpleName());
        }
        return new Json().put("words", words);
    }

    /** All superclasses and interfaces, direct or not. */
    Set<TypeElement> supertypes(TypeElement type) {
        Set<TypeElement> supertypes = new LinkedHashSet<>();
        addSupertypes(type, supertypes);
        return supertypes;
    }

    /** A constructor's checker is static, so it must declare its classes' parameters as well. */
    private List<String> typeParameters(ExecutableElement method) {
        List<String> declarations = new ArrayList<>();
        Set<Object> declared = new LinkedHashSet<>();
        Element scope = method;
        while (scope != null) {
            for (TypeParameterElement parameter : ownTypeParameters(scope)) {
                if (declared.add(parameter.getSimpleName())) {
                    declarations.add(names.declaration(parameter));
                }
            }
            boolean outerMatters =
                    method.getKind() == ElementKind.CONSTRUCTOR
                            && !scope.getModifiers().contains(Modifier.STATIC);
            scope = outerMatters ? scope.getEnclosingElement() : null;
        }
        return declarations;
    }

    /** To javac an initialiser is a method, but one without a type to ask. */
    private static List<? extends TypeParameterElement> ownTypeParameters(Element scope) {
        boolean isInitialiser =
                scope.getKind() == ElementKind.STATIC_INIT
                        || scope.getKind() == ElementKind.INSTANCE_INIT;
        return scope instanceof Parameterizable generic && !isInitialiser
                ? generic.getTypeParameters()
                : List.of();
    }

    /** As in the class file, with the parameters that javac adds to member constructors. */
    String descriptor(ExecutableElement method) {
        StringBuilder descriptor = new StringBuilder("(");
        TypeElement owner = (TypeElement) method.getEnclosingElement();
        if (method.getKind() == ElementKind.CONSTRUCTOR) {
            if (owner.getKind() == ElementKind.ENUM) {
                descriptor.append("Ljava/lang/String;I");
            } else if (owner.getNestingKind() == NestingKind.MEMBER
                    && !owner.getModifiers().contains(Modifier.STATIC)) {
                descriptor.append(names.descriptor(owner.getEnclosingElement().asType()));
            }
        }
        for (VariableElement parameter : method.getParameters()) {
            descriptor.append(names.descriptor(parameter.asType()));
        }
        return descriptor.append(')').append(names.descriptor(method.getReturnType())).toString();
    }

    private List<Json> overridden(ExecutableElement method, Set<TypeElement> supertypes) {
        TypeElement owner = (TypeElement) method.getEnclosingElement();
        List<Json> overridden = new ArrayList<>();
        for (TypeElement supertype : supertypes) {
            for (ExecutableElement other :
                    ElementFilter.methodsIn(supertype.getEnclosedElements())) {
                if (other.getSimpleName().equals(method.getSimpleName())
                        && compilation.task.getElements().overrides(method, other, owner)) {
                    overridden.add(reference(other));
                }
            }
        }
        return overridden;
    }

    /**
     * In {@code class C extends B implements I}: the methods of B that implement one of I, where B
     * itself does not implement I.
     */
    List<Json> adoptions(TypeElement type, Set<TypeElement> supertypes) {
        List<Json> adoptions = new ArrayList<>();
        Elements elements = compilation.task.getElements();
        List<ExecutableElement> declared = new ArrayList<>();
        List<ExecutableElement> inherited = new ArrayList<>();
        for (TypeElement supertype : supertypes) {
            if (compilation.isOfProgram(supertype)) {
                (supertype.getKind().isInterface() ? declared : inherited)
                        .addAll(ElementFilter.methodsIn(supertype.getEnclosedElements()));
            }
        }
        for (ExecutableElement wanted : declared) {
            for (ExecutableElement method : inherited) {
                if (method.getSimpleName().equals(wanted.getSimpleName())
                        && elements.overrides(method, wanted, type)
                        && !supertypes((TypeElement) method.getEnclosingElement())
                                .contains(wanted.getEnclosingElement())
                        && elements.getAllMembers(type).contains(method)) {
                    adoptions.add(
                            new Json()
                                    .put("name", method.getSimpleName())
                                    .put("inherited", reference(method))
                                    .put("implemented", reference(wanted)));
                }
            }
        }
        return adoptions;
    }

    private Json reference(ExecutableElement method) {
        return new Json()
                .put("class", names.binaryName((TypeElement) method.getEnclosingElement()))
                .put("descriptor", descriptor(method));
    }

    private void addSupertypes(TypeElement type, Set<TypeElement> supertypes) {
        for (TypeMirror direct : compilation.task.getTypes().directSupertypes(type.asType())) {
            if (direct instanceof DeclaredType declared
                    && declared.asElement() instanceof TypeElement supertype
                    && supertypes.add(supertype)) {
                addSupertypes(supertype, supertypes);
            }
        }
    }
}
