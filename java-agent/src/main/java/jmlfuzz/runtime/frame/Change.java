package jmlfuzz.runtime.frame;

import jmlfuzz.generated.worker.PlaceKind;

/**
 * A place that has changed outside a frame condition.
 *
 * @param name the name of a field, or else the simple name of the object's class
 * @param index the index of an element, or else 0
 */
public record Change(PlaceKind kind, String name, int index) {}
