package jmlfuzz.link;

import java.util.Collection;

/** A JSON object, written as it is built. A library would add its load time to every run. */
public final class Json {
    private final StringBuilder members = new StringBuilder();

    /** Adds a string, number, boolean, null, object, or collection of those. */
    public Json put(String name, Object value) {
        if (members.length() > 0) {
            members.append(',');
        }
        write(name);
        members.append(':');
        write(value);
        return this;
    }

    private void write(Object value) {
        if (value instanceof CharSequence text) {
            quote(text);
        } else if (value instanceof Collection<?> items) {
            members.append('[');
            String separator = "";
            for (Object item : items) {
                members.append(separator);
                write(item);
                separator = ",";
            }
            members.append(']');
        } else {
            members.append(value);
        }
    }

    private void quote(CharSequence text) {
        members.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                members.append("\\u00").append(Character.forDigit(c >> 4, 16));
                members.append(Character.forDigit(c & 15, 16));
            } else {
                members.append(c);
            }
        }
        members.append('"');
    }

    @Override
    public String toString() {
        return "{" + members + "}";
    }
}
