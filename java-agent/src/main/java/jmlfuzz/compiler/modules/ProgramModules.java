package jmlfuzz.compiler.modules;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jmlfuzz.compiler.Jars;
import jmlfuzz.compiler.Javac;
import jmlfuzz.compiler.Source;
import jmlfuzz.generated.project.AssembleModules;
import jmlfuzz.generated.project.DeclaredModule;
import jmlfuzz.generated.worker.ModulePath;
import jmlfuzz.link.Json;
import jmlfuzz.modules.ModularLoader;

/**
 * Makes the module path of a program. {@code src/project/read/named_modules.rs} is the other side.
 */
public final class ProgramModules {
    private final List<String> classPath;
    private final List<Declared> declared = new ArrayList<>();

    /** The program's own jars and class folders that are to run as modules. */
    private final List<String> precompiled = new ArrayList<>();

    private final List<ModuleDescriptor> descriptors = new ArrayList<>();

    /** The jar will hold only the compiled declaration. */
    private record Declared(Source source, List<String> packages, String jar) {}

    public ProgramModules(AssembleModules request) {
        classPath = request.classPath();
        for (DeclaredModule module : request.declared()) {
            Source source = new Source(0, "/module-info.java", module.text());
            declared.add(new Declared(source, module.packages(), module.jar()));
        }
        for (String entry : request.precompiled()) {
            // Any other jar runs on the class path just as well, and is mostly used there.
            ModuleDescriptor descriptor = LibraryModules.describe(entry);
            if (descriptor != null
                    && !descriptor.isAutomatic()
                    && !descriptor.provides().isEmpty()) {
                precompiled.add(entry);
                descriptors.add(descriptor);
            }
        }
    }

    public Json assemble(Javac javac) throws IOException {
        Json reply = new Json().put("precompiled", precompiled);
        for (Declared module : declared) {
            // The cache wants each file, whatever happens.
            Jars.write(new File(module.jar), Map.of());
        }
        if (declared.isEmpty() && precompiled.isEmpty()) {
            return reply;
        }
        ClassLoader jdk = ClassLoader.getPlatformClassLoader();
        try (ModularLoader classes = new ModularLoader(classPath, ModularLoader.NO_MODULES, jdk)) {
            ModulePath path = modulePath(javac, classes);
            // Whatever the JVM has against these modules is better known before any worker starts.
            new ModularLoader(List.of(), path, jdk).close();
            return reply.put("libraries", path.libraries());
        } catch (RuntimeException unfit) {
            Throwable cause = unfit.getCause() == null ? unfit : unfit.getCause();
            return reply.put("failure", String.valueOf(cause.getMessage()));
        }
    }

    private ModulePath modulePath(Javac javac, ClassLoader classes) throws IOException {
        List<ModuleInfo> infos = new ArrayList<>();
        Set<String> names = new HashSet<>();
        descriptors.forEach(descriptor -> names.add(descriptor.name()));
        for (Declared module : declared) {
            ModuleInfo info = new ModuleInfo(javac.parse(module.source), classes);
            if (!names.add(info.name())) {
                throw new IllegalArgumentException("two modules are named " + info.name());
            }
            infos.add(info);
        }
        // The first entry holds the program itself.
        LibraryModules libraries =
                new LibraryModules(classPath.subList(1, classPath.size()), names);
        List<String> own = new ArrayList<>(precompiled);
        for (int i = 0; i < infos.size(); i++) {
            Declared module = declared.get(i);
            byte[] classFile = infos.get(i).generate(module.packages, libraries::isAtHand);
            descriptors.add(ModuleDescriptor.read(ByteBuffer.wrap(classFile)));
            Jars.write(new File(module.jar), Map.of("module-info", classFile));
            own.add(module.jar);
        }
        return new ModulePath(own, libraries.neededBy(descriptors));
    }
}
