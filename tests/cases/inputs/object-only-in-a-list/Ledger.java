import java.util.ArrayList;
import java.util.List;

public class Ledger {
    public static final class Row {
        private final String text;

        private Row(String text) {
            this.text = text;
        }

        public char initial() {
            return text.charAt(0);
        }
    }

    public static List<Row> parse(String text) {
        List<Row> rows = new ArrayList<>();
        for (String line : text.split(";")) rows.add(new Row(line));
        return rows;
    }
}
