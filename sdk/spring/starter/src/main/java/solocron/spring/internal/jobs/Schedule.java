package solocron.spring.internal.jobs;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;

/**
 * When a job fires.
 *
 * @param expression the job key {@code schedule}; {@code -} if it is disabled; null if the job is only triggered
 * @param zone null for the JVM's
 * @param keys the job keys that go with the expression, such as its dialect
 */
public record Schedule(String expression, ZoneId zone, Duration initialDelay, Map<String, Object> keys) {
    public static final String DISABLED = "-";
    public static final Schedule NONE = new Schedule(null, null, Duration.ZERO, Map.of());

    /** The kind is {@code @every} or {@code @delay}. */
    public static Schedule interval(String kind, Duration length, Duration initialDelay) {
        return new Schedule(kind + " " + Durations.format(length), null, initialDelay, Map.of());
    }

    boolean isDisabled() {
        return DISABLED.equals(expression);
    }

    boolean dependsOnZone() {
        return expression != null && !expression.strip().matches("(?is)@(every|delay|at)\\s.*");
    }

    Schedule replacedBy(String other) {
        return new Schedule(other, zone, initialDelay, Map.of());
    }
}
