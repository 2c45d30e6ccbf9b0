package solocron.spring.internal.jobs;

import java.time.ZoneId;
import java.time.ZoneOffset;

/** Java's zones by their IANA names. */
final class Zones {
    private Zones() {}

    static String nameOf(ZoneId zone) {
        if (!(zone.normalized() instanceof ZoneOffset offset)) {
            return zone.getId();
        }
        int seconds = offset.getTotalSeconds();
        if (seconds % 3600 != 0) {
            throw new IllegalArgumentException(
                    "the zone " + zone + " has no IANA name; set zone to one such as Asia/Kolkata");
        }
        // These names have the opposite sign: Etc/GMT-8 is eight hours ahead.
        return seconds == 0 ? "UTC" : "Etc/GMT" + (seconds > 0 ? "-" : "+") + Math.abs(seconds / 3600);
    }
}
