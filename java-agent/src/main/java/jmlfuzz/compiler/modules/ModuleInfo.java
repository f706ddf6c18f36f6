package jmlfuzz.compiler.modules;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.DirectiveTree;
import com.sun.source.tree.ExportsTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.ModuleTree;
import com.sun.source.tree.OpensTree;
import com.sun.source.tree.ProvidesTree;
import com.sun.source.tree.RequiresTree;
import com.sun.source.tree.UsesTree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import jmlfuzz.compiler.Jars;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Turns a parsed {@code module-info.java} into its class file. javac would only do that along with
 * the module's sources, and it cannot compile those together with sources outside any module.
 */
final class ModuleInfo implements Opcodes {
    private static final String BASE = "java.base";

    private final CompilationUnitTree unit;
    private final ModuleTree module;

    /** Finds the class files of the program, its libraries and the JDK. */
    private final ClassLoader classes;

    ModuleInfo(CompilationUnitTree unit, ClassLoader classes) {
        this.unit = unit;
        this.classes = classes;
        module = unit.getModule();
        if (module == null) {
            throw new IllegalArgumentException("a module-info.java declares no module");
        }
    }

    String name() {
        return module.getName().toString();
    }

    /** A module that is not at hand as one is not required: its classes are on the class path. */
    byte[] generate(List<String> packages, Predicate<String> isAtHand) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V9, ACC_MODULE, "module-info", null, null, null);
        boolean isOpen = module.getModuleType() == ModuleTree.ModuleKind.OPEN;
        ModuleVisitor out = writer.visitModule(name(), isOpen ? ACC_OPEN : 0, null);
        out.visitRequire(BASE, ACC_MANDATED, null);
        List<String> all = new ArrayList<>(packages);
        for (DirectiveTree directive : module.getDirectives()) {
            if (directive instanceof RequiresTree requires) {
                String other = requires.getModuleName().toString();
                if (!other.equals(BASE) && isAtHand.test(other)) {
                    out.visitRequire(other, requires.isTransitive() ? ACC_TRANSITIVE : 0, null);
                }
            } else if (directive instanceof ExportsTree exports) {
                all.add(exports.getPackageName().toString());
                out.visitExport(slashed(last(all)), 0, names(exports.getModuleNames()));
            } else if (directive instanceof OpensTree opens) {
                all.add(opens.getPackageName().toString());
                out.visitOpen(slashed(last(all)), 0, names(opens.getModuleNames()));
            } else if (directive instanceof UsesTree uses) {
                out.visitUse(type(uses.getServiceName()));
            } else if (directive instanceof ProvidesTree provides) {
                String[] providers =
                        provides.getImplementationNames().stream()
                                .map(this::type)
                                .toArray(String[]::new);
                out.visitProvide(type(provides.getServiceName()), providers);
                for (String provider : providers) {
                    all.add(provider.substring(0, Math.max(provider.lastIndexOf('/'), 0)));
                }
            }
        }
        all.stream().map(ModuleInfo::slashed).distinct().forEach(out::visitPackage);
        return writer.toByteArray();
    }

    /** The internal name of a type, which may be imported or nested. */
    private String type(ExpressionTree written) {
        String name = written.toString();
        String first = name.split("\\.")[0];
        List<String> candidates = new ArrayList<>(List.of(name, "java.lang." + name));
        for (ImportTree each : unit.getImports()) {
            String imported = each.getQualifiedIdentifier().toString();
            String prefix = imported.substring(0, imported.lastIndexOf('.') + 1);
            if (imported.equals(prefix + first)) {
                candidates.add(0, prefix + name);
            } else if (imported.equals(prefix + "*")) {
                candidates.add(prefix + name);
            }
        }
        for (String candidate : candidates) {
            StringBuilder internal = new StringBuilder(slashed(candidate));
            for (int at = internal.lastIndexOf("/"); at > 0; at = internal.lastIndexOf("/")) {
                if (classes.getResource(internal + Jars.CLASS) != null) {
                    return internal.toString();
                }
                internal.setCharAt(at, '$');
            }
        }
        throw new IllegalArgumentException(
                "the module " + name() + " names the class " + name + ", which is not at hand");
    }

    private static String[] names(List<? extends ExpressionTree> modules) {
        return modules == null
                ? null
                : modules.stream().map(Object::toString).toArray(String[]::new);
    }

    private static String last(List<String> names) {
        return names.get(names.size() - 1);
    }

    private static String slashed(String name) {
        return name.replace('.', '/');
    }
}
