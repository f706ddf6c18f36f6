package jmlfuzz.runtime.frame;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import jmlfuzz.generated.worker.PlaceKind;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;

/** What one {@code assignable} clause names in one call. */
public final class Locations {
    public static final String ALL_FIELDS = "*";

    private static final int FEW_WRITES = 16;

    public int applies;
    public int conjunct;

    /** Set once it has failed, or could not be evaluated. */
    public boolean isSettled;

    /** For a loop: the log's size at its last test. */
    public int lastTest;

    /** Why the latest search for a change may have missed one; else null. */
    public String unseen;

    private Location[] pool = {};
    private int size;

    public Locations() {}

    /** A copy of some frames with a new one at its end. */
    public static Locations[] extendedRarely(Locations[] frames) {
        Locations[] more = Arrays.copyOf(frames, frames.length + 1);
        more[frames.length] = new Locations();
        return more;
    }

    public void reset(int caseApplies, int clause) {
        applies = caseApplies;
        conjunct = clause;
        isSettled = false;
        lastTest = -1;
        unseen = null;
        size = 0;
    }

    /** The object is null for a static field. A container of the JDK in it may change too. */
    public void field(Object object, String name) {
        // Only a loop's frame is listed again and again.
        if (lastTest < 0 || !covers(object, name)) {
            add(object, name).isDeep = false;
        }
    }

    /** Whatever can be reached through a field. */
    public void reachable(Object object, String name) {
        add(object, name).isDeep = true;
    }

    public void elements(Object array, long first, long last) {
        for (int i = size - 1; i >= 0 && lastTest >= 0; i--) {
            Location known = pool[i];
            if (known.object == array && known.name == null) {
                known.first = Math.min(known.first, first);
                known.last = Math.max(known.last, last);
                return;
            }
        }
        Location location = add(array, null);
        location.isDeep = false;
        location.first = first;
        location.last = last;
    }

    /**
     * Whether there are few entries from one of the log's on, and these locations name them all.
     * That settles most calls without a look at the heap.
     */
    public boolean namesAllWritesSince(int firstWrite) {
        int end = WriteLog.size;
        if (end - firstWrite > FEW_WRITES) {
            return false;
        }
        for (int i = firstWrite; i < end; i++) {
            if (!covers(WriteLog.writes[i])) {
                return false;
            }
        }
        return true;
    }

    /** An old location outside these that has changed since an entry of the log; else null. */
    public Change findChange(CallWrites watch, int firstWrite) {
        HeapAtEntry past = null;
        Set<Object> cleared = null;
        if (Budget.spendOnSpecification((long) (WriteLog.size - firstWrite) * (size + 1) / 8)) {
            throw Abort.INSTANCE;
        }
        for (int i = firstWrite; i < WriteLog.size; i++) {
            Write write = WriteLog.writes[i];
            boolean isUnseen = write.index == Write.UNSEEN;
            if (covers(write)
                    || watch.sawAllocated(write.target)
                    || (isUnseen ? unseen != null : !write.isChanged())) {
                continue;
            } else if (past == null) {
                past = new HeapAtEntry(firstWrite);
                cleared = Collections.newSetFromMap(new IdentityHashMap<>());
            }
            if (isUnseen) {
                noteUnseen(write.target, watch, past);
                continue;
            }
            // Each field is judged by its first write, and an array or a container all at once.
            boolean isFirst =
                    write.field == null
                            ? cleared.add(write.target)
                            : past.first(write.target, write.field) == write
                                    && !cleared.contains(write.target);
            Change change = isFirst ? change(write, past) : null;
            if (change != null
                    && !isHeld(write.target, Contents.isContainer(write.target), past)
                    && watch.isOld(write.target)) {
                return change;
            } else if (change != null) {
                cleared.add(write.target);
            }
        }
        return null;
    }

    private void noteUnseen(Object target, CallWrites watch, HeapAtEntry past) {
        if (!isHeld(target, true, past) && watch.isOld(target)) {
            String type = target.getClass().getSimpleName();
            unseen = "since a library, whose stores are not seen, is given one ".concat(type);
        }
    }

    private Change change(Write write, HeapAtEntry past) {
        Object target = write.target;
        if (write.field != null) {
            return new Change(PlaceKind.FIELD, write.field.name, 0);
        } else if (!target.getClass().isArray()) {
            boolean isChanged = past.first(target, null).isChanged();
            return isChanged
                    ? new Change(PlaceKind.CONTENT, target.getClass().getSimpleName(), 0)
                    : null;
        }
        Object before = past.array(target);
        for (int i = 0; i < Array.getLength(target); i++) {
            if (Contents.differsAt(before, target, i) && !covers(target, i, i)) {
                return new Change(PlaceKind.ELEMENT, target.getClass().getSimpleName(), i);
            }
        }
        return null;
    }

    private boolean covers(Write write) {
        if (write.field != null) {
            return covers(write.field.isStatic ? null : write.target, write.field.name);
        } else if (write.index >= 0) {
            return covers(write.target, write.index, write.index);
        } else if (write.target.getClass().isArray()) {
            return covers(write.target, 0, Array.getLength(write.target) - 1);
        }
        return covers(write.target, ALL_FIELDS);
    }

    /** A static field may be in the data group of any object. */
    private boolean covers(Object object, String name) {
        for (int i = size - 1; i >= 0; i--) {
            Location known = pool[i];
            if (!known.isDeep
                    && (known.object == object
                            ? known.names(name)
                            : object == null && name == known.name && name != ALL_FIELDS)) {
                return true;
            }
        }
        return false;
    }

    private boolean covers(Object array, int first, int last) {
        for (int i = size - 1; i >= 0; i--) {
            Location known = pool[i];
            if (known.object == array
                    && known.name == null
                    && known.first <= first
                    && last <= known.last) {
                return true;
            }
        }
        return false;
    }

    /** Whether a named field holds this container, or a mapped one leads to this object. */
    private boolean isHeld(Object target, boolean isContainer, HeapAtEntry past) {
        for (Location known : Arrays.copyOf(pool, size)) {
            if (known.name == null || !(known.isDeep || isContainer)) {
                continue;
            }
            List<TrackedField> fields =
                    known.object == null
                            ? TrackedField.staticReferences()
                            : TrackedField.of(known.object.getClass());
            for (TrackedField field : fields) {
                if (field.isReference && known.names(field.name)) {
                    Object held = past.reference(field.isStatic ? field : known.object, field);
                    if (held == target
                            || (known.isDeep && past.reaches(new Object[] {held}, false, target))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private Location add(Object object, String name) {
        if (size == pool.length) {
            growRarely();
        }
        if (size >= 8) {
            Budget.spendOnSpecification(size / 8);
        }
        Location location = pool[size++];
        location.object = object;
        location.name = name;
        return location;
    }

    private void growRarely() {
        pool = Arrays.copyOf(pool, 2 * size + 4);
        for (int i = size; i < pool.length; i++) {
            pool[i] = new Location();
        }
    }

    /** A field by its name, or with none a range of elements. */
    private static final class Location {
        Object object;
        String name;
        boolean isDeep;
        long first;
        long last;

        boolean names(String field) {
            // The names are literals, or interned.
            return field == name || name == ALL_FIELDS;
        }
    }
}
