package solocron.spring.internal.worker;

import java.time.Duration;
import java.util.Map;

/**
 * A job that this application can run.
 *
 * @param origin the method or class that an error should name
 */
public record OfferedJob(String name, String origin, Map<String, Object> keys, Duration initialDelay, Work work) {
    /** A node that is started again has only the rest of the delay to wait. */
    Map<String, Object> toJson(long elapsedMs) {
        return Map.of("name", name, "keys", keys, "initial_delay_ms", Math.max(initialDelay.toMillis() - elapsedMs, 0));
    }

    boolean outlastsItsLease() {
        return "continue".equalsIgnoreCase(String.valueOf(keys.get("on_lease_lost")));
    }
}
