package jmlfuzz.runtime.values;

/**
 * A value of one of JML's own types. For these, {@code ==} in a clause is {@code equals}. Neither
 * that nor {@code toString} runs any code of the program.
 */
public interface SpecValue {}
