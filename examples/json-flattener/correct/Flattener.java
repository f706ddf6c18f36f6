/** Turns a JSON text into one line for each of its leaves, as in {@code $.sizes[0]=1.0}. */
public final class Flattener {
    private final String json;
    private final StringBuilder lines = new StringBuilder();
    private int at;

    private Flattener(String json) {
        this.json = json + '\0';
    }

    // The precondition is the grammar in json.json.
    //@ ensures \result.startsWith("$") && \result.endsWith("\n");
    public static String flatten(String json) {
        Flattener flattener = new Flattener(json);
        flattener.element("$");
        return flattener.lines.toString();
    }

    private void element(String path) {
        span(" \t\r\n");
        if (accept('{')) {
            object(path);
        } else if (accept('[')) {
            array(path);
        } else if (accept('"')) {
            leaf(path, string());
        } else if (Character.isLetter(json.charAt(at))) {
            leaf(path, span("aeflnrstu"));
        } else {
            leaf(path, Double.valueOf(span("0123456789.eE+-")));
        }
        span(" \t\r\n");
    }

    private void object(String path) {
        if (closes('}')) {
            leaf(path, "{}");
            return;
        }
        do {
            at = json.indexOf('"', at) + 1;
            String key = string();
            at = json.indexOf(':', at) + 1;
            boolean isName = !key.isEmpty() && Character.isLetter(key.charAt(0));
            element(path + (isName ? "." + key : "['" + key + "']"));
        } while (json.charAt(at++) == ',');
    }

    private void array(String path) {
        if (closes(']')) {
            leaf(path, "[]");
            return;
        }
        int index = 0;
        do {
            element(path + "[" + index++ + "]");
        } while (json.charAt(at++) == ',');
    }

    private String string() {
        StringBuilder text = new StringBuilder();
        while (!accept('"')) {
            if (!accept('\\')) {
                text.append(json.charAt(at++));
            } else if (accept('u')) {
                at += 4;
                text.append((char) Integer.parseInt(json.substring(at - 4, at), 16));
            } else {
                text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(json.charAt(at++))));
            }
        }
        return text.toString();
    }

    private void leaf(String path, Object value) {
        lines.append(path).append('=').append(value).append('\n');
    }

    private boolean closes(char bracket) {
        span(" \t\r\n");
        return accept(bracket);
    }

    private String span(String characters) {
        int start = at;
        while (characters.indexOf(json.charAt(at)) >= 0) {
            at++;
        }
        return json.substring(start, at);
    }

    private boolean accept(char wanted) {
        boolean found = json.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }
}
