// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/** The first field of each request to the compiler. */
public enum CompilerCommand {
    /** Compile the sources as they are, and list their classes. A {@code JavacRequest} follows. */
    COMPILE_ORIGINAL,
    /** Give the type of each expression in the generated methods. A {@code JavacRequest} follows. */
    TYPE_EXPRESSIONS,
    /** Compile the copy that has the checkers. A {@code JavacRequest} follows. */
    COMPILE_WOVEN,
    /** List the classes of sources that need not compile. A {@code JavacRequest} follows. */
    OUTLINE,
    /** List the classes in the first jar of the class path. A {@code JavacRequest} follows. */
    DESCRIBE_CLASSES,
    /** List the Javadoc of the methods in sources that need not compile. A {@code JavacRequest} follows. */
    READ_JAVADOC,
    /** List the annotations in a jar's classes. A {@code ReadClasses} follows. */
    READ_ANNOTATIONS,
    /** List what each method in a jar calls. A {@code ReadClasses} follows. */
    READ_CALLS,
    DESCRIBE_LIBRARIES,
    COPY_CLASSES,
    ASSEMBLE_MODULES,
    /** Add probes and checks to classes. An {@code Instrument} follows. */
    INSTRUMENT,
    /** Generate the invokers of the plan. An {@code Instrument} follows. */
    GENERATE_INVOKERS;

    public static CompilerCommand read(Request in) {
        return values()[in.integer()];
    }
}
