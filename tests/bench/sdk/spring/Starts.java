package solocron.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps each start in memory until the application exits. */
final class Starts {
    private record Start(int job, Instant due, Instant began) {
        String line() {
            return job + " " + microseconds(due) + " " + microseconds(began);
        }
    }

    private static final Queue<Start> STARTS = new ConcurrentLinkedQueue<>();

    private Starts() {}

    static void note(int job, Instant due) {
        STARTS.add(new Start(job, due, Instant.now()));
    }

    static void write() {
        try {
            Files.write(
                    Path.of(System.getenv("BENCH_STARTS")),
                    STARTS.stream().map(Start::line).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long microseconds(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }
}
