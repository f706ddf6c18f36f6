package jmlfuzz.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.link.Json;

/** Lists what javac knows about each expression in the generated methods of a compilation. */
final class ExpressionTypes extends TreePathScanner<Void, Boolean> {
    private final Compilation compilation;
    private final TypeNames names;
    private final Types types;
    private final List<Json> expressions = new ArrayList<>();
    private CompilationUnitTree unit;

    private ExpressionTypes(Compilation compilation) {
        this.compilation = compilation;
        names = new TypeNames(compilation);
        types = compilation.task.getTypes();
    }

    static List<Json> of(Compilation compilation) {
        ExpressionTypes scanner = new ExpressionTypes(compilation);
        for (CompilationUnitTree unit : compilation.units) {
            scanner.unit = unit;
            scanner.scan(new TreePath(unit), false);
        }
        return scanner.expressions;
    }

    @Override
    public Void visitMethod(MethodTree tree, Boolean generated) {
        return scan(tree.getBody(), tree.getName().toString().startsWith(Names.GENERATED));
    }

    /** The JML in a method's body is typed where it stands, under a label. */
    @Override
    public Void visitLabeledStatement(LabeledStatementTree tree, Boolean generated) {
        boolean isProbe = tree.getLabel().toString().startsWith(Names.GENERATED);
        return scan(tree.getStatement(), generated || isProbe);
    }

    @Override
    public Void scan(Tree tree, Boolean generated) {
        if (generated && tree instanceof ExpressionTree && compilation.isWritten(unit, tree)) {
            describe(new TreePath(getCurrentPath(), tree));
        }
        return super.scan(tree, generated);
    }

    private void describe(TreePath path) {
        TypeMirror type = compilation.trees.getTypeMirror(path);
        if (type == null || type.getKind() == TypeKind.ERROR) {
            return;
        }
        Element element = compilation.trees.getElement(path);
        boolean isName = element instanceof TypeElement || element instanceof PackageElement;
        Json json =
                new Json()
                        .put("file", compilation.source(unit).id)
                        .put("span", compilation.span(unit, path.getLeaf()))
                        .put("is_value", !isName);
        if (!isName
                && element != null
                && element.getEnclosingElement() instanceof TypeElement owner
                && (element.getKind().isField() || element instanceof ExecutableElement)) {
            json.put("member", member(element, owner));
        }
        if (type.getKind() == TypeKind.PACKAGE || type.getKind() == TypeKind.EXECUTABLE) {
            expressions.add(json.put("type", names.describe(types.getNoType(TypeKind.VOID))));
            return;
        }
        json.put("type", names.describe(type)).put("is_collection", isCollection(type));
        if (element instanceof VariableElement variable) {
            json.put("constant", integerConstant(variable.getConstantValue()));
            if (!element.getKind().isField()) {
                json.put(
                        "variable",
                        element.getKind() == ElementKind.PARAMETER ? "parameter" : "local");
            }
        }
        if (element instanceof ExecutableElement callee) {
            json.put("parameters", parameters(callee, path));
        }

        expressions.add(json);
    }

    private Json member(Element member, TypeElement owner) {
        List<String> parameters = new ArrayList<>();
        if (member instanceof ExecutableElement method) {
            for (VariableElement parameter : method.getParameters()) {
                parameters.add(names.text(names.erase(parameter.asType())));
            }
        }
        return new Json()
                .put("class", names.binaryName(owner))
                .put("is_static", member.getModifiers().contains(Modifier.STATIC))
                .put("parameters", parameters);
    }

    /** For each argument of a call, the type of the parameter that it goes to. */
    private List<Json> parameters(ExecutableElement callee, TreePath call) {
        List<? extends ExpressionTree> arguments = List.of();
        if (call.getLeaf() instanceof MethodInvocationTree invocation) {
            arguments = invocation.getArguments();
        } else if (call.getLeaf() instanceof NewClassTree creation) {
            arguments = creation.getArguments();
        }
        List<Json> parameters = new ArrayList<>();
        int last = callee.getParameters().size() - 1;
        for (int i = 0; i < arguments.size() && last >= 0; i++) {
            TypeMirror type = callee.getParameters().get(Math.min(i, last)).asType();
            TypeMirror given =
                    compilation.trees.getTypeMirror(new TreePath(call, arguments.get(i)));
            boolean spread =
                    callee.isVarArgs()
                            && i >= last
                            && given != null
                            && given.getKind() != TypeKind.ARRAY
                            && given.getKind() != TypeKind.NULL;
            parameters.add(names.describe(spread ? ((ArrayType) type).getComponentType() : type));
        }
        return parameters;
    }

    private boolean isCollection(TypeMirror type) {
        TypeElement collection =
                compilation.task.getElements().getTypeElement("java.util.Collection");
        return names.erase(type).getKind() == TypeKind.DECLARED
                && types.isSubtype(names.erase(type), names.erase(collection.asType()));
    }

    private static Long integerConstant(Object value) {
        if (value instanceof Character character) {
            return (long) character;
        } else if (value instanceof Number number
                && !(value instanceof Float || value instanceof Double)) {
            return number.longValue();
        }
        return null;
    }
}
