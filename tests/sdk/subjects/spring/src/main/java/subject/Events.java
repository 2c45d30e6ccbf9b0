package subject;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

final class Events {
    private static final Gson JSON = new GsonBuilder().serializeNulls().create();

    private Events() {}

    /** Through a stream, since an interrupt would close a channel. */
    static void write(String event, Map<String, ?> fields) {
        Map<String, Object> line = new HashMap<>(fields);
        line.put("event", event);
        try (FileOutputStream file = new FileOutputStream(System.getenv("SUBJECT_EVENTS"), true)) {
            file.write((JSON.toJson(line) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
