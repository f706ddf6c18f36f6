package jmlfuzz.compiler;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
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

/** Lists the classes of a compilation. {@code src/java/declarations.rs} reads the result. */
final class Declarations extends TreePathScanner<Void, List<Json>> {
    private final Compilation compilation;
    private final Elements elements;
    private final TypeNames names;
    private final List<Json> classes = new ArrayList<>();
    private CompilationUnitTree unit;

    private Declarations(Compilation compilation) {
        this.compilation = compilation;
        elements = compilation.task.getElements();
        names = new TypeNames(compilation);
    }

    static List<Json> of(Compilation compilation) {
        Declarations declarations = new Declarations(compilation);
        for (CompilationUnitTree unit : compilation.units) {
            declarations.unit = unit;
            declarations.scan(unit, null);
        }
        return declarations.classes;
    }

    @Override
    public Void visitAssert(AssertTree tree, List<Json> asserts) {
        asserts.add(compilation.span(unit, tree));
        return super.visitAssert(tree, asserts);
    }

    @Override
    public Void visitClass(ClassTree tree, List<Json> outerAsserts) {
        TypeElement type = (TypeElement) compilation.trees.getElement(getCurrentPath());
        if (type == null) {
            return null;
        }
        Set<TypeElement> supertypes = new LinkedHashSet<>();
        addSupertypes(type, supertypes);
        List<String> supertypeNames = new ArrayList<>();
        for (TypeElement supertype : supertypes) {
            supertypeNames.add(names.binaryName(supertype));
        }
        List<Json> fields = new ArrayList<>();
        List<Json> methods = new ArrayList<>();
        List<Json> members = new ArrayList<>();
        for (Tree member : tree.getMembers()) {
            TreePath path = new TreePath(getCurrentPath(), member);
            if (compilation.trees.getElement(path) == null) {
                // An initialiser; or, in a file of specifications, something declared twice.
                addIfWritten(member, members);
                continue;
            }
            if (member instanceof MethodTree) {
                methods.add(method(path, type, supertypes));
            } else if (member instanceof VariableTree field) {
                fields.add(variable(compilation.trees.getElement(path), field));
            }
            addIfWritten(member, members);
        }
        List<Json> asserts = new ArrayList<>();
        super.visitClass(tree, asserts);
        classes.add(
                new Json()
                        .put("file", compilation.source(unit).id)
                        .put(
                                "span",
                                compilation.isAdded(tree)
                                        ? atEndOfOuter()
                                        : compilation.span(unit, tree))
                        .put("binary_name", names.binaryName(type))
                        .put("name", type.getQualifiedName())
                        .put("type", names.describe(type.asType()))
                        .put("kind", type.getKind().name().toLowerCase(Locale.ROOT))
                        .put("nesting", type.getNestingKind().name().toLowerCase(Locale.ROOT))
                        .put("modifiers", modifiers(type, tree.getModifiers()))
                        .put("supertypes", supertypeNames)
                        .put("members", members)
                        .put("fields", fields)
                        .put("methods", methods)
                        .put("asserts", asserts));
        return null;
    }

    /** A class that a processor added gets an empty span, within the class that is written. */
    private Json atEndOfOuter() {
        TreePath outer = getCurrentPath();
        while (compilation.isAdded(outer.getLeaf())) {
            outer = outer.getParentPath();
        }
        int brace = compilation.end(unit, outer.getLeaf()) - 1;
        return new Json().put("start", brace).put("end", brace);
    }

    private void addIfWritten(Tree member, List<Json> members) {
        if (compilation.isWritten(unit, member)) {
            members.add(compilation.span(unit, member));
        }
    }

    private Json method(TreePath path, TypeElement owner, Set<TypeElement> supertypes) {
        MethodTree tree = (MethodTree) path.getLeaf();
        ExecutableElement method = (ExecutableElement) compilation.trees.getElement(path);
        List<Json> parameters = new ArrayList<>();
        for (int i = 0; i < method.getParameters().size(); i++) {
            parameters.add(variable(method.getParameters().get(i), tree.getParameters().get(i)));
        }
        List<String> thrown = new ArrayList<>();
        for (TypeMirror exception : method.getThrownTypes()) {
            thrown.add(names.text(names.erase(exception)));
        }
        boolean isGenerated = compilation.isAdded(tree) && method.getKind() == ElementKind.METHOD;
        return new Json()
                .put("name", method.getSimpleName())
                .put("origin", isGenerated ? "processor" : "source")
                .put("descriptor", descriptor(method))
                .put("span", compilation.span(unit, tree))
                .put("body", compilation.span(unit, compilation.body(tree)))
                .put("statements", Statements.of(compilation, path, compilation.body(tree)))
                .put("modifiers", modifiers(method, tree.getModifiers()))
                .put("type_parameters", typeParameters(method))
                .put("own_type_parameters", method.getTypeParameters().size())
                .put("parameters", parameters)
                .put("result", names.describe(method.getReturnType()))
                .put("throws", thrown)
                .put("javadoc", compilation.trees.getDocComment(path))
                .put("overrides", overridden(method, owner, supertypes));
    }

    private Json variable(Element variable, VariableTree tree) {
        return new Json()
                .put("name", variable.getSimpleName())
                .put("type", names.describe(variable.asType()))
                .put("erased", names.text(names.erase(variable.asType())))
                .put("span", compilation.span(unit, tree))
                .put("modifiers", modifiers(variable, tree.getModifiers()));
    }

    private Json modifiers(Element element, ModifiersTree tree) {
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
        return new Json().put("words", words).put("span", compilation.span(unit, tree));
    }

    /** A constructor's checker is static, so it must declare its classes' parameters as well. */
    private List<String> typeParameters(ExecutableElement method) {
        List<String> declarations = new ArrayList<>();
        Set<Object> declared = new LinkedHashSet<>();
        Element scope = method;
        while (scope instanceof Parameterizable generic) {
            for (TypeParameterElement parameter : generic.getTypeParameters()) {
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

    /** As in the class file, with the parameters that javac adds to member constructors. */
    private String descriptor(ExecutableElement method) {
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

    private List<Json> overridden(
            ExecutableElement method, TypeElement owner, Set<TypeElement> supertypes) {
        List<Json> overridden = new ArrayList<>();
        for (TypeElement supertype : supertypes) {
            for (ExecutableElement other :
                    ElementFilter.methodsIn(supertype.getEnclosedElements())) {
                if (other.getSimpleName().equals(method.getSimpleName())
                        && elements.overrides(method, other, owner)) {
                    overridden.add(
                            new Json()
                                    .put("class", names.binaryName(supertype))
                                    .put("descriptor", descriptor(other)));
                }
            }
        }
        return overridden;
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
