package solocron.spring.internal.methods;

import java.lang.reflect.Method;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;
import solocron.spring.internal.jobs.Durations;
import solocron.spring.internal.jobs.Schedule;

/** Reads {@code @Scheduled} by Spring's rules, and throws {@link IllegalArgumentException} at a fault. */
record ScheduledReader(UnaryOperator<String> placeholders) {
    static Set<Scheduled> annotationsOf(Method method) {
        return AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class);
    }

    /** Whether it has no more than an initial delay. */
    static boolean firesOnce(Scheduled scheduled) {
        return scheduled.fixedRate() < 0
                && scheduled.fixedDelay() < 0
                && (scheduled.cron() + scheduled.fixedRateString() + scheduled.fixedDelayString()).isBlank();
    }

    List<Schedule> read(Method method) {
        List<Schedule> schedules =
                annotationsOf(method).stream().map(this::read).toList();
        return schedules.isEmpty() ? List.of(Schedule.NONE) : schedules;
    }

    private Schedule read(Scheduled scheduled) {
        String cron = placeholders.apply(scheduled.cron());
        Duration rate = duration(scheduled, "fixedRate", scheduled.fixedRate(), scheduled.fixedRateString());
        Duration delay = duration(scheduled, "fixedDelay", scheduled.fixedDelay(), scheduled.fixedDelayString());
        Duration initial =
                duration(scheduled, "initialDelay", scheduled.initialDelay(), scheduled.initialDelayString());
        long kinds = Stream.of(cron.isEmpty() ? null : cron, rate, delay)
                .filter(Objects::nonNull)
                .count();
        Assert.isTrue(
                kinds > 0 || initial == null,
                "@Scheduled with only an initialDelay fires once in each JVM, which is no firing of the cluster;"
                        + " leave the method to Spring, or trigger it with a delay");
        Assert.isTrue(kinds == 1, "@Scheduled needs exactly one of cron, fixedRate and fixedDelay");
        if (!cron.isEmpty()) {
            Assert.isNull(initial, "@Scheduled cannot have an initialDelay with cron");
            return new Schedule(cron, zoneOf(scheduled), Duration.ZERO, Map.of("dialect", "spring"));
        }
        initial = Objects.requireNonNullElse(initial, Duration.ZERO);
        return rate != null ? Schedule.interval("@every", rate, initial) : Schedule.interval("@delay", delay, initial);
    }

    private ZoneId zoneOf(Scheduled scheduled) {
        String zone = placeholders.apply(scheduled.zone());
        return zone.isEmpty() ? null : StringUtils.parseTimeZoneString(zone).toZoneId();
    }

    /** Null if neither form of the attribute is set. */
    private Duration duration(Scheduled scheduled, String attribute, long number, String text) {
        String resolved = placeholders.apply(text);
        if (number >= 0) {
            Assert.isTrue(resolved.isEmpty(), "@Scheduled has both " + attribute + " and " + attribute + "String");
            return Duration.of(number, scheduled.timeUnit().toChronoUnit());
        }
        if (resolved.isEmpty()) {
            return null;
        }
        Duration length = Durations.parse(resolved, scheduled.timeUnit().toChronoUnit());
        return length.isNegative() ? null : length;
    }
}
