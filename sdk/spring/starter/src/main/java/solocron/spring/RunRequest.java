package solocron.spring;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The time, parameters and key of a run to trigger. It is immutable. */
public final class RunRequest {
    private final Instant time;
    private final Duration delay;
    private final Map<String, String> params;
    private final String key;

    private RunRequest(Instant time, Duration delay, Map<String, String> params, String key) {
        this.time = time;
        this.delay = delay;
        this.params = params;
        this.key = key;
    }

    public static RunRequest now() {
        return new RunRequest(null, null, Map.of(), null);
    }

    /** A time that has passed means now. */
    public static RunRequest at(Instant time) {
        return new RunRequest(Objects.requireNonNull(time, "time"), null, Map.of(), null);
    }

    /** The delay is counted on Redis's clock. */
    public static RunRequest in(Duration delay) {
        return new RunRequest(null, Objects.requireNonNull(delay, "delay"), Map.of(), null);
    }

    /** Gives a value to a parameter that the job declares. Values show in records, so they are no place for secrets. */
    public RunRequest withParam(String name, String value) {
        Map<String, String> more = new HashMap<>(params);
        more.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, name));
        return new RunRequest(time, delay, Map.copyOf(more), key);
    }

    /** While a run of the job with this key waits or runs, another trigger changes nothing and gives that run. */
    public RunRequest withKey(String key) {
        return new RunRequest(time, delay, params, Objects.requireNonNull(key, "key"));
    }

    public Optional<Instant> time() {
        return Optional.ofNullable(time);
    }

    public Optional<Duration> delay() {
        return Optional.ofNullable(delay);
    }

    public Map<String, String> params() {
        return params;
    }

    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RunRequest that
                && Objects.equals(time, that.time)
                && Objects.equals(delay, that.delay)
                && params.equals(that.params)
                && Objects.equals(key, that.key);
    }

    @Override
    public int hashCode() {
        return Objects.hash(time, delay, params, key);
    }

    @Override
    public String toString() {
        return "RunRequest[time=%s, delay=%s, params=%s, key=%s]".formatted(time, delay, params, key);
    }
}
