// Generated from src/project/compiler.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated;

/** What a request to the compiler asks for. Its first number is the ordinal. */
public enum CompilerCommand {
    COMPILE_ORIGINAL,
    TYPE_EXPRESSIONS,
    COMPILE_WOVEN,
    INSTRUMENT,
    OUTLINE,
    COPY_CLASSES,
    DESCRIBE_CLASSES,
    ASSEMBLE_MODULES
}
