package solocron.spring.internal.worker;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What the node last said of itself.
 *
 * @param name null, like the version, before the first node has answered
 * @param whyNotReady null while it can claim firings
 */
public record NodeStatus(String name, String version, String whyNotReady) {
    public static final NodeStatus NOT_STARTED = new NodeStatus(null, null, "the node has not been started");

    /** Those that are known. */
    public Map<String, String> details() {
        Map<String, String> details = new LinkedHashMap<>();
        details.put("node", name);
        details.put("version", version);
        details.put("reason", whyNotReady);
        details.values().removeIf(Objects::isNull);
        return details;
    }

    NodeStatus because(String whyNotReady) {
        return new NodeStatus(name, version, whyNotReady);
    }
}
