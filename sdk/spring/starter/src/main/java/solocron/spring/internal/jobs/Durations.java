package solocron.spring.internal.jobs;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.convert.DurationStyle;

/** Durations as Spring's annotations write them, and as job keys do. */
public final class Durations {
    private static final Pattern TERM = Pattern.compile("\\G\\s*(\\d+(?:ns|us|ms|s|m|h|d))");

    private Durations() {}

    /** Reads {@code PT90S}, {@code 90s}, {@code 1m30s}, or a bare number of the unit. */
    public static Duration parse(String text, ChronoUnit unit) {
        String rest = text.strip();
        try {
            if (isIso(rest)) {
                return Duration.parse(rest);
            }
            Duration sum = Duration.ZERO;
            int end = 0;
            for (Matcher term = TERM.matcher(rest); term.find(); end = term.end()) {
                sum = sum.plus(DurationStyle.SIMPLE.parse(term.group(1)));
            }
            return end > 0 && end == rest.length() ? sum : Duration.of(Long.parseLong(rest), unit);
        } catch (DateTimeParseException | NumberFormatException | ArithmeticException failure) {
            throw new IllegalArgumentException('"' + text + "\" is no duration, such as 90s or PT90S", failure);
        }
    }

    /** The node reads every form but ISO 8601's. */
    public static String toJobKey(String text) {
        return isIso(text) ? format(parse(text, ChronoUnit.SECONDS)) : text;
    }

    /** In the largest unit that is exact, since the dashboard shows it. */
    public static String format(Duration length) {
        long ms = length.toMillis();
        if (ms == 0 || ms % 1000 != 0) {
            return ms + "ms";
        }
        if (ms % 60_000 != 0) {
            return length.toSeconds() + "s";
        }
        return ms % 3_600_000 != 0 ? length.toMinutes() + "m" : length.toHours() + "h";
    }

    private static boolean isIso(String text) {
        return text.startsWith("P") || text.startsWith("p");
    }
}
