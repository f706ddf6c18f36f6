public class Pile<T> {
    int height;

    @Deprecated
    public void add(T item) {
        height++;
    }

    class Cursor {
        int position;

        void advance() {
            position++;
        }
    }
}
