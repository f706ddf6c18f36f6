/** Only {@code PUSH} uses the value, which may be a secret. */
public record Instruction(Op op, int value, boolean secret) {
    public enum Op {
        PUSH,
        POP,
        ADD,
        LOAD,
        STORE
    }
}
