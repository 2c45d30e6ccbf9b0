package solocron.spring.internal.worker;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One line of the worker protocol. A field that is absent reads as null, 0, false or empty. */
record Message(Map<String, Object> fields) {
    static Message of(String type) {
        return new Message(new LinkedHashMap<>()).with("type", type);
    }

    /** Nothing, if the line is no JSON object. */
    static Optional<Message> parse(String line) {
        try {
            return Optional.of(new Message(JsonReader.readObject(line)));
        } catch (IllegalArgumentException notJson) {
            return Optional.empty();
        }
    }

    /** Sets a field of this message. A null is not sent. */
    Message with(String name, Object value) {
        fields.put(name, value);
        return this;
    }

    byte[] toLine() {
        return (JsonWriter.write(fields) + '\n').getBytes(StandardCharsets.UTF_8);
    }

    String text(String name) {
        Object value = fields.get(name);
        return value == null ? null : value.toString();
    }

    long number(String name) {
        Object value = fields.getOrDefault(name, 0);
        return value instanceof Number number ? number.longValue() : Long.parseLong(value.toString());
    }

    boolean flag(String name) {
        return Boolean.TRUE.equals(fields.get(name));
    }

    List<?> list(String name) {
        return fields.get(name) instanceof List<?> items ? items : List.of();
    }

    Map<?, ?> table(String name) {
        return fields.get(name) instanceof Map<?, ?> members ? members : Map.of();
    }

    /** Only the type, since a hello holds passwords. */
    @Override
    public String toString() {
        return text("type");
    }
}
