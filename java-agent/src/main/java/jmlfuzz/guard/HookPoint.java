package jmlfuzz.guard;

/**
 * A method of the JDK that gets a call of the {@link Hook}, and what it passes.
 *
 * @param method a name and the start of a descriptor, since later parameters vary between JDKs
 */
record HookPoint(String method, Effect effect, Operand subject, Operand detail) {}
