package jmlfuzz.runtime.frame;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.input.ClassNames;

/**
 * The heap as it was at some entry of the {@link WriteLog}. It is read from the present heap, with
 * the old values that the log has kept since that entry.
 */
final class HeapAtEntry {
    private final Map<Object, List<Write>> byTarget = new IdentityHashMap<>();

    HeapAtEntry(int firstWrite) {
        Budget.spendOnSpecification(WriteLog.size - firstWrite);
        for (int i = firstWrite; i < WriteLog.size; i++) {
            Write write = WriteLog.writes[i];
            if (!byTarget.containsKey(write.target)) {
                byTarget.put(write.target, new ArrayList<>());
            }
            byTarget.get(write.target).add(write);
        }
    }

    /**
     * The first write to a field since that entry, or null. With a null field, the first write to
     * the contents of an array or a container.
     */
    Write first(Object target, TrackedField field) {
        for (Write write : byTarget.getOrDefault(target, List.of())) {
            if (write.field == field) {
                return write;
            }
        }
        return null;
    }

    Object reference(Object target, TrackedField field) {
        Write write = first(target, field);
        return write == null ? field.reference(target) : write.reference;
    }

    /**
     * An array's contents at that time. If nothing has been written since, it is the array itself.
     */
    Object array(Object array) {
        List<Write> writes = byTarget.get(array);
        if (writes == null) {
            return array;
        }
        Object copy = Contents.copy(array);
        for (int i = writes.size() - 1; i >= 0; i--) {
            writes.get(i).undoIn(copy);
        }
        return copy;
    }

    /**
     * Whether {@code wanted} could then be reached from the roots, or optionally from a static
     * field. Throws {@link Abort} if the search uses up the specifications' step budget.
     */
    boolean reaches(Object[] roots, boolean fromStatics, Object wanted) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object[]> pending = new ArrayDeque<>();
        pending.add(roots);
        for (TrackedField field :
                fromStatics ? TrackedField.staticReferences() : List.<TrackedField>of()) {
            pending.add(new Object[] {reference(field, field)});
        }
        while (!pending.isEmpty()) {
            for (Object object : pending.remove()) {
                if (object == wanted) {
                    return true;
                } else if (Budget.instance()) {
                    throw Abort.INSTANCE;
                } else if (object != null && seen.add(object)) {
                    pending.add(referencesOf(object));
                }
            }
        }
        return false;
    }

    private Object[] referencesOf(Object object) {
        if (object instanceof Object[]) {
            return (Object[]) array(object);
        } else if (Contents.isContainer(object)) {
            Write copy = first(object, null);
            return (Object[]) (copy == null ? Contents.copy(object) : copy.reference);
        }
        if (object instanceof Optional<?> some) {
            return new Object[] {some.orElse(null)};
        } else if (object instanceof Map.Entry<?, ?> entry
                && ClassNames.isOfJdk(entry.getClass())) {
            return new Object[] {entry.getKey(), entry.getValue()};
        }
        List<Object> references = new ArrayList<>();
        for (TrackedField field : TrackedField.of(object.getClass())) {
            if (field.isReference && !field.isStatic) {
                references.add(reference(object, field));
            }
        }
        return references.toArray();
    }
}
