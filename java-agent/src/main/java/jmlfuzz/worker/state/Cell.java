package jmlfuzz.worker.state;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A piece of static state, with what it held when its class had been initialised. */
abstract class Cell {
    private static final int ELEMENTS_PER_STEP = 8;
    private static final int STEPS_PER_OPERATION = 10;

    abstract boolean hasChanged() throws IllegalAccessException;

    abstract void restore() throws IllegalAccessException;

    /** About how many steps it costs to compare or to restore this cell. */
    int steps() {
        return STEPS_PER_OPERATION;
    }

    /** By identity, since {@code equals} is the program's code. */
    private static boolean areSame(Object[] now, Object[] first) {
        boolean same = now.length == first.length;
        for (int i = 0; same && i < now.length; i++) {
            same = now[i] == first[i];
        }
        return same;
    }

    /** A field that is not final. */
    static final class OfField extends Cell {
        private final Field field;
        private final Object owner;
        private final Object first;

        OfField(Field field, Object owner) throws IllegalAccessException {
            this.field = field;
            this.owner = owner;
            first = field.get(owner);
        }

        @Override
        boolean hasChanged() throws IllegalAccessException {
            Object now = field.get(owner);
            return field.getType().isPrimitive() ? !now.equals(first) : now != first;
        }

        @Override
        void restore() throws IllegalAccessException {
            field.set(owner, first);
        }
    }

    /** The elements of an array. */
    static final class OfArray extends Cell {
        private final Object array;
        private final Object first;
        private final int length;

        OfArray(Object array) {
            this.array = array;
            length = Array.getLength(array);
            first = Array.newInstance(array.getClass().getComponentType(), length);
            System.arraycopy(array, 0, first, 0, length);
        }

        @Override
        boolean hasChanged() {
            return array instanceof Object[] now
                    ? !areSame(now, (Object[]) first)
                    : !Objects.deepEquals(array, first);
        }

        @Override
        void restore() {
            System.arraycopy(first, 0, array, 0, length);
        }

        @Override
        int steps() {
            return STEPS_PER_OPERATION + length / ELEMENTS_PER_STEP;
        }
    }

    /** The elements of one of the JDK's collections. */
    static final class OfCollection extends Cell {
        private final Collection<Object> collection;
        private final Object[] first;

        OfCollection(Collection<Object> collection) {
            this.collection = collection;
            first = collection.toArray();
        }

        @Override
        boolean hasChanged() {
            return !areSame(collection.toArray(), first);
        }

        @Override
        void restore() {
            collection.clear();
            for (Object element : first) {
                collection.add(element);
            }
        }

        @Override
        int steps() {
            return STEPS_PER_OPERATION * (1 + first.length);
        }
    }

    /** The entries of one of the JDK's maps. */
    static final class OfMap extends Cell {
        private final Map<Object, Object> map;
        private final Object[] keys;
        private final Object[] values;

        OfMap(Map<Object, Object> map) {
            this.map = map;
            keys = map.keySet().toArray();
            values = map.values().toArray();
        }

        @Override
        boolean hasChanged() {
            return !areSame(map.keySet().toArray(), keys)
                    || !areSame(map.values().toArray(), values);
        }

        @Override
        void restore() {
            map.clear();
            for (int i = 0; i < keys.length; i++) {
                map.put(keys[i], values[i]);
            }
        }

        @Override
        int steps() {
            return STEPS_PER_OPERATION * (1 + keys.length);
        }
    }

    /** An object of the JDK that holds one number, flag or text. */
    static final class OfValue<T> extends Cell {
        private final Supplier<T> getter;
        private final Consumer<T> setter;
        private final T first;

        OfValue(Supplier<T> getter, Consumer<T> setter) {
            this.getter = getter;
            this.setter = setter;
            first = getter.get();
        }

        @Override
        boolean hasChanged() {
            return !first.equals(getter.get());
        }

        @Override
        void restore() {
            setter.accept(first);
        }
    }
}
