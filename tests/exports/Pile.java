public class Pile<T> {
    int height;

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
