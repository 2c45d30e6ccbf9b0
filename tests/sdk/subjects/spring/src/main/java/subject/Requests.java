package subject;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import solocron.spring.RunRequest;
import solocron.spring.Solocron;
import solocron.spring.SolocronException;
import solocron.spring.TriggeredRun;

record Requests(Solocron solocron) {
    void serve() throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            JsonObject request = JsonParser.parseString(line).getAsJsonObject();
            Map<String, Object> answer = new HashMap<>(answer(request));
            answer.put("id", request.get("id"));
            Events.write("answer", answer);
        }
    }

    private Map<String, Object> answer(JsonObject request) {
        try {
            return switch (text(request, "do")) {
                case "trigger" -> trigger(request);
                case "cancel" -> Map.of("found", solocron.cancel(text(request, "job"), text(request, "key")));
                default ->
                    solocron.whyNotReady()
                            .map(reason -> Map.<String, Object>of("ready", false, "reason", reason))
                            .orElse(Map.of("ready", true));
            };
        } catch (SolocronException failure) {
            return Map.of(
                    "error", failure.getMessage(), "kind", failure.kind().name().toLowerCase(Locale.ROOT));
        }
    }

    private Map<String, Object> trigger(JsonObject request) {
        RunRequest wanted = request.has("in_ms")
                ? RunRequest.in(Duration.ofMillis(request.get("in_ms").getAsLong()))
                : RunRequest.now();
        if (request.has("key")) {
            wanted = wanted.withKey(text(request, "key"));
        }
        if (request.get("params") instanceof JsonObject params) {
            for (String name : params.keySet()) {
                wanted = wanted.withParam(name, text(params, name));
            }
        }
        TriggeredRun run = solocron.trigger(text(request, "job"), wanted);
        return Map.of("run", run.id(), "is_new", run.isNew());
    }

    private static String text(JsonObject object, String name) {
        return object.get(name).getAsString();
    }
}
