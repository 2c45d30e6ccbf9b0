package solocron.spring.internal.worker;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import solocron.spring.SolocronRun;

/** A run, from its {@code start} until the node has recorded its end. */
final class Run implements SolocronRun {
    /** At three bytes each, this stays below 64KiB. */
    private static final int CHARACTERS_A_MESSAGE = 16 * 1024;

    private final Message start;
    private final Outbox outbox;
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private Thread thread;
    private volatile Message stop;
    private volatile Message end;
    private long endNanos;
    private boolean endWasSent;
    private long printedBytes;

    Run(Message start, Outbox outbox) {
        this.start = start;
        this.outbox = outbox;
    }

    @Override
    public String id() {
        return start.text("run");
    }

    @Override
    public String job() {
        return start.text("job");
    }

    @Override
    public String cause() {
        return start.text("cause");
    }

    @Override
    public Instant scheduledAt() {
        return Instant.ofEpochMilli(start.number("scheduled_at"));
    }

    @Override
    public int attempt() {
        return (int) start.number("attempt");
    }

    @Override
    public long fencingToken() {
        return start.number("fencing_token");
    }

    @Override
    public int shard() {
        return (int) start.number("shard");
    }

    @Override
    public int shards() {
        return (int) start.number("shards");
    }

    @Override
    public Map<String, String> params() {
        // A parameter's name has no letter case for the node, and loses it in an environment variable.
        Map<String, String> params = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        start.table("params").forEach((name, value) -> params.put(name.toString(), value.toString()));
        return Collections.unmodifiableMap(params);
    }

    @Override
    public Optional<String> key() {
        return Optional.ofNullable(start.text("key"));
    }

    @Override
    public boolean isStopping() {
        return stop != null;
    }

    @Override
    public CompletionStage<Void> stopping() {
        // A copy, which the caller may cancel, as Reactor does when it no longer needs one.
        return stopping.copy();
    }

    @Override
    public void println(String line) {
        String text = line + '\n';
        for (int from = 0; from < text.length(); ) {
            int to = Math.min(from + CHARACTERS_A_MESSAGE, text.length());
            if (Character.isHighSurrogate(text.charAt(to - 1))) {
                to--;
            }
            sendOutput(text.substring(from, to));
            from = to;
        }
    }

    @Override
    public void progress(long done, long total, String text) {
        if (!hasEnded()) {
            outbox.send(
                    message("progress").with("done", done).with("total", total).with("text", text));
        }
    }

    @Override
    public String toString() {
        return "run " + id() + " of " + job();
    }

    long leaseMs() {
        return start.number("lease_ms");
    }

    boolean hasEnded() {
        return end != null;
    }

    /** Null unless it was asked to stop. */
    String stopReason() {
        return isStopping() ? stop.text("reason") : null;
    }

    /** Makes this the calling thread's run, which a stop interrupts. */
    synchronized void enter() {
        thread = Thread.currentThread();
        CurrentRun.set(this);
        if (isStopping()) {
            thread.interrupt();
        }
    }

    /** No interrupt of this run reaches the thread's next one. */
    synchronized void leave() {
        thread = null;
        CurrentRun.set(null);
        Thread.interrupted();
    }

    synchronized void stop(Message stop) {
        if (isStopping()) {
            return;
        }
        this.stop = stop;
        if (thread != null) {
            thread.interrupt();
        }
        // What waits for this is the application's code, which must not hold up the node's messages.
        Threads.startDaemon("solocron-stop", () -> stopping.complete(null));
    }

    /** The error is null after a success. */
    void end(String error) {
        endNanos = System.nanoTime();
        end = message("end").with("error", error);
        outbox.sendSoon(() -> {
            endWasSent = true;
            return end;
        });
    }

    /** What a new node needs to take this run over. Call it, and {@link #repeatEnd}, in one exclusive step. */
    Map<String, Object> toResume() {
        Map<String, Object> resume = new HashMap<>();
        resume.put("ticket", start.fields().get("ticket"));
        resume.put("printed", printedBytes);
        resume.put("stop", isStopping() ? stop.fields() : null);
        return resume;
    }

    void repeatEnd() {
        if (endWasSent) {
            outbox.send(end.with("ago_ms", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - endNanos)));
        }
    }

    private void sendOutput(String text) {
        int bytes = text.getBytes(StandardCharsets.UTF_8).length;
        outbox.exclusively(() -> {
            if (!hasEnded()) {
                printedBytes += bytes;
                outbox.send(message("output").with("text", text));
            }
        });
    }

    private Message message(String type) {
        return Message.of(type).with("run", id());
    }
}
