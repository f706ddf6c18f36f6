/** The cells at the addresses 0 and 1. */
public record Memory(Word first, Word second) {}
