// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * A {@code module-info.java}, and the packages of its module.
 * @param jar This will hold only the compiled declaration.
 */
public record DeclaredModule(
        String text,
        java.util.List<String> packages,
        String jar) {
    public static DeclaredModule read(Request in) {
        return new DeclaredModule(
                in.text(),
                in.texts(),
                in.text());
    }

    public static java.util.List<DeclaredModule> readList(Request in) {
        java.util.List<DeclaredModule> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
