/** A number with its security label. */
public record Word(int value, boolean secret) {}
