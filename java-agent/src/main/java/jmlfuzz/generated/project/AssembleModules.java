// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * Compiles the declarations of the program's modules, and sees whether the JVM accepts them.
 * @param precompiled The program's jars and class folders, which may be modules already.
 */
public record AssembleModules(
        java.util.List<String> classPath,
        java.util.List<DeclaredModule> declared,
        java.util.List<String> precompiled) {
    public static AssembleModules read(Request in) {
        return new AssembleModules(
                in.texts(),
                DeclaredModule.readList(in),
                in.texts());
    }

    public static java.util.List<AssembleModules> readList(Request in) {
        java.util.List<AssembleModules> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
