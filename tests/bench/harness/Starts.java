package solocron.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Keeps each start in memory until `write` appends it to the file that BENCH_STARTS names. */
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

    static synchronized void write() {
        List<String> lines = Stream.generate(STARTS::poll)
                .takeWhile(Objects::nonNull)
                .map(Start::line)
                .toList();
        try {
            Files.write(Path.of(System.getenv("BENCH_STARTS")), lines, CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long microseconds(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }
}
