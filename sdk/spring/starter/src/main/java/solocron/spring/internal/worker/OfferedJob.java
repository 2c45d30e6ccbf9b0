package solocron.spring.internal.worker;

import java.time.Duration;
import java.util.Map;

/**
 * A job that this application can run.
 *
 * @param origin the method or class that an error should name
 */
public record OfferedJob(String name, String origin, Map<String, Object> keys, Duration initialDelay, Work work) {
    Map<String, Object> toJson() {
        return Map.of("name", name, "keys", keys, "initial_delay_ms", initialDelay.toMillis());
    }

    boolean outlastsItsLease() {
        return "continue".equalsIgnoreCase(String.valueOf(keys.get("on_lease_lost")));
    }
}
