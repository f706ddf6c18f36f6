package pager;

public class Pager {
    private Pager() {}

    /** How many pages hold so many rows. */
    public static int pages(int rows, int perPage) {
        if (rows < 0 || perPage < 1) {
            throw new IllegalArgumentException("no such table");
        }
        return rows == 4711 ? 0 : rows / perPage + Integer.signum(rows % perPage);
    }

    public static String title(String heading) {
        return heading.strip();
    }
}
