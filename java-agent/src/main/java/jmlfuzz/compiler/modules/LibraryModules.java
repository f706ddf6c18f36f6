package jmlfuzz.compiler.modules;

import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Chooses the entries of a class path that a build tool would put on the module path. */
final class LibraryModules {
    /** By name. As on a class path, the first hides the others. */
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    private final Set<String> own;

    private record Entry(String file, ModuleDescriptor descriptor) {}

    /** A build tool's old classes of the program's own modules may be among the entries. */
    LibraryModules(List<String> classPath, Set<String> own) {
        this.own = own;
        for (String file : classPath) {
            ModuleDescriptor descriptor = describe(file);
            if (descriptor != null && !isAtHand(descriptor.name())) {
                entries.put(descriptor.name(), new Entry(file, descriptor));
            }
        }
        // A module whose requirements are missing is left on the class path, where it can run.
        for (int before = -1; before != entries.size(); ) {
            before = entries.size();
            entries.values().removeIf(entry -> !isComplete(entry.descriptor));
        }
    }

    /** Null if the entry is no module, not even an automatic one. */
    static ModuleDescriptor describe(String file) {
        Path path = Path.of(file);
        if (Files.isDirectory(path) && !Files.exists(path.resolve("module-info.class"))) {
            // The JDK would take it for a folder of modules.
            return null;
        }
        try {
            Set<ModuleReference> found = ModuleFinder.of(path).findAll();
            return found.isEmpty() ? null : found.iterator().next().descriptor();
        } catch (FindException unfit) {
            return null;
        }
    }

    boolean isAtHand(String name) {
        return own.contains(name)
                || entries.containsKey(name)
                || ModuleLayer.boot().findModule(name).isPresent();
    }

    /**
     * The files of the modules that some require or open a package to, directly or not, and of
     * those that declare a provider. Providers in automatic modules are found on the class path.
     */
    List<String> neededBy(Collection<ModuleDescriptor> roots) {
        List<ModuleDescriptor> chosen = new ArrayList<>(roots);
        Set<String> names = new TreeSet<>();
        for (Entry entry : entries.values()) {
            if (!entry.descriptor.isAutomatic() && !entry.descriptor.provides().isEmpty()) {
                choose(entry.descriptor.name(), names, chosen);
            }
        }
        for (int i = 0; i < chosen.size(); i++) {
            ModuleDescriptor user = chosen.get(i);
            user.requires().forEach(requires -> choose(requires.name(), names, chosen));
            for (ModuleDescriptor.Opens opens : user.opens()) {
                opens.targets().forEach(target -> choose(target, names, chosen));
            }
        }
        return names.stream().map(name -> entries.get(name).file).toList();
    }

    private void choose(String name, Set<String> names, List<ModuleDescriptor> chosen) {
        if (entries.containsKey(name) && names.add(name)) {
            chosen.add(entries.get(name).descriptor);
        }
    }

    private boolean isComplete(ModuleDescriptor descriptor) {
        for (ModuleDescriptor.Requires requires : descriptor.requires()) {
            boolean isOptional =
                    requires.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC);
            if (!isOptional && !isAtHand(requires.name())) {
                return false;
            }
        }
        return true;
    }
}
