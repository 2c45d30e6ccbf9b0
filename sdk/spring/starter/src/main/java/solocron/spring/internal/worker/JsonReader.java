package solocron.spring.internal.worker;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the node's JSON. Applications have different JSON libraries, or none, so the starter relies on none. */
final class JsonReader {
    private final String source;
    private int at;

    private JsonReader(String source) {
        this.source = source;
    }

    /** @throws IllegalArgumentException if the text is not one JSON object */
    static Map<String, Object> readObject(String source) {
        JsonReader reader = new JsonReader(source);
        try {
            Map<String, Object> object = reader.object();
            if (!source.substring(reader.at).isBlank()) {
                throw reader.malformed();
            }
            return object;
        } catch (IndexOutOfBoundsException cutShort) {
            throw reader.malformed();
        }
    }

    private Object value() {
        return switch (peek()) {
            case '{' -> object();
            case '[' -> array();
            case '"' -> text();
            case 't' -> word("true", true);
            case 'f' -> word("false", false);
            case 'n' -> word("null", null);
            default -> number();
        };
    }

    private Map<String, Object> object() {
        Map<String, Object> members = new LinkedHashMap<>();
        expect('{');
        if (!skip('}')) {
            do {
                String name = text();
                expect(':');
                members.put(name, value());
            } while (skip(','));
            expect('}');
        }
        return members;
    }

    private List<Object> array() {
        List<Object> items = new ArrayList<>();
        expect('[');
        if (!skip(']')) {
            do {
                items.add(value());
            } while (skip(','));
            expect(']');
        }
        return items;
    }

    private String text() {
        expect('"');
        StringBuilder text = new StringBuilder(32);
        for (char c = source.charAt(at++); c != '"'; c = source.charAt(at++)) {
            text.append(c == '\\' ? escaped() : c);
        }
        return text.toString();
    }

    private char escaped() {
        char c = source.charAt(at++);
        if (c == 'u') {
            at += 4;
            return (char) HexFormat.fromHexDigits(source, at - 4, at);
        }
        return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c));
    }

    private Object number() {
        int start = at;
        boolean whole = true;
        for (char c = source.charAt(at); "-0123456789+.eE".indexOf(c) >= 0; c = source.charAt(++at)) {
            whole &= c == '-' || Character.isDigit(c);
        }
        if (whole) {
            return Long.parseLong(source, start, at, 10);
        }
        return Double.parseDouble(source.substring(start, at));
    }

    private Object word(String word, Object meaning) {
        if (!source.startsWith(word, at)) {
            throw malformed();
        }
        at += word.length();
        return meaning;
    }

    private char peek() {
        while (source.charAt(at) <= ' ') {
            at++;
        }
        return source.charAt(at);
    }

    private boolean skip(char c) {
        if (peek() != c) {
            return false;
        }
        at++;
        return true;
    }

    private void expect(char c) {
        if (!skip(c)) {
            throw malformed();
        }
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("not a JSON object, at character " + at);
    }
}
