package jmlfuzz.guard;

/**
 * A place in the JDK that an effect must pass.
 *
 * @param method a name and the start of a descriptor, since later parameters vary between JDKs
 */
record HookPoint(String method, Effect effect, Operand subject, Operand detail) {}
