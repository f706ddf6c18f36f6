// Generated from src/worker/path.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

/** How two numbers can compare. A set of these bits is a relation. */
public final class Orders {
    public static final int LESS = 1;
    public static final int EQUAL = 2;
    public static final int GREATER = 4;
    /** One of them is NaN. */
    public static final int UNORDERED = 8;
    public static final int ALL = 15;

    private Orders() {}
}
