package jmlfuzz.modules;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import jmlfuzz.generated.worker.ModulePath;

/**
 * Defines a program's modules in a layer of their own, so that they can be loaded anew. Services
 * and deep reflection follow the modules' declarations. {@code requires} and {@code exports} are
 * not enforced, since javac has compiled the program and its contracts against the whole class
 * path.
 */
final class ProgramLayer {
    private static final Module AGENT = ProgramLayer.class.getModule();

    private ProgramLayer() {}

    /**
     * Returns the packages of all the modules. Throws the JDK's unchecked exceptions if the modules
     * do not fit together, as when two have the same package.
     */
    static Set<String> define(ModulePath path, ClassLoader loader) {
        ModuleFinder own = finder(path.own());
        ModuleFinder all = ModuleFinder.compose(own, finder(path.libraries()));
        Set<String> names = new TreeSet<>();
        for (ModuleReference module : all.findAll()) {
            names.add(module.descriptor().name());
        }
        ModuleLayer boot = ModuleLayer.boot();
        Configuration resolved = boot.configuration().resolve(all, ModuleFinder.of(), names);
        ModuleLayer.Controller layer =
                ModuleLayer.defineModules(resolved, List.of(boot), name -> loader);

        List<Module> exportTargets = new ArrayList<>(List.of(loader.getUnnamedModule()));
        for (ModuleReference module : own.findAll()) {
            Module defined = layer.layer().findModule(module.descriptor().name()).orElseThrow();
            exportTargets.add(defined);
            readAll(layer, defined);
        }
        Set<String> packages = new HashSet<>();
        for (Module module : layer.layer().modules()) {
            packages.addAll(module.getPackages());
            layer.addReads(module, AGENT).addReads(module, loader.getUnnamedModule());
            for (String name : module.getPackages()) {
                layer.addOpens(module, name, AGENT);
                exportTargets.forEach(user -> layer.addExports(module, name, user));
            }
            passOnOpenPackages(module);
        }
        return packages;
    }

    private static void readAll(ModuleLayer.Controller layer, Module reader) {
        for (ModuleLayer each : List.of(ModuleLayer.boot(), layer.layer())) {
            each.modules().forEach(module -> layer.addReads(reader, module));
        }
    }

    /**
     * Opens to a module each package of the JDK that is open to the agent. {@code --add-opens}
     * cannot name a module outside the boot layer, so it names ALL-UNNAMED, which includes the
     * agent.
     */
    private static void passOnOpenPackages(Module to) {
        for (Module ofJdk : ModuleLayer.boot().modules()) {
            for (String name : ofJdk.getPackages()) {
                if (ofJdk.isOpen(name, AGENT)) {
                    ofJdk.addOpens(name, to);
                }
            }
        }
    }

    private static ModuleFinder finder(List<String> files) {
        return ModuleFinder.of(files.stream().map(Path::of).toArray(Path[]::new));
    }
}
