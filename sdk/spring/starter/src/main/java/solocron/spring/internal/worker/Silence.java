package solocron.spring.internal.worker;

import java.util.concurrent.TimeUnit;

/** How long something has not been heard of. A freeze of this JVM, in which it could not listen, hardly counts. */
final class Silence {
    private static final long LONGEST_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    private long lastLook = System.nanoTime();
    private long nanos;

    synchronized void reset() {
        lastLook = System.nanoTime();
        nanos = 0;
    }

    /** Call this every 100 ms or so. */
    synchronized long milliseconds() {
        long now = System.nanoTime();
        nanos += Math.min(now - lastLook, LONGEST_STEP_NANOS);
        lastLook = now;
        return TimeUnit.NANOSECONDS.toMillis(nanos);
    }
}
