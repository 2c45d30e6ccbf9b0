package solocron.spring.internal.worker;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import solocron.spring.RunRequest;
import solocron.spring.SolocronException;
import solocron.spring.SolocronException.Kind;
import solocron.spring.TriggeredRun;

/** Triggers and cancels, each of which waits for its answer. */
public final class Requests {
    /** The node itself gives up after about 10 s. */
    private static final long PATIENCE_SECONDS = 15;

    private final Outbox outbox;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, BlockingQueue<Message>> waiting = new ConcurrentHashMap<>();

    Requests(Outbox outbox) {
        this.outbox = outbox;
    }

    public TriggeredRun trigger(String job, RunRequest request) {
        Message answer = ask(Message.of("trigger")
                .with("job", job)
                .with("params", request.params())
                .with("key", request.key().orElse(null))
                .with("at", request.time().map(Instant::toEpochMilli).orElse(null))
                .with("in_ms", request.delay().map(Duration::toMillis).orElse(null)));
        return new TriggeredRun(
                answer.text("run"), answer.flag("is_new"), Instant.ofEpochMilli(answer.number("scheduled_at")));
    }

    public boolean cancel(String job, String key) {
        return ask(Message.of("cancel").with("job", job).with("key", key)).flag("found");
    }

    public boolean cancelRun(String job, String id) {
        return ask(Message.of("cancel").with("job", job).with("run", id)).flag("found");
    }

    void answer(Message answer) {
        BlockingQueue<Message> asker = waiting.get(answer.number("id"));
        if (asker != null) {
            asker.offer(answer);
        }
    }

    void failAll(String reason) {
        waiting.values().forEach(asker -> asker.offer(failure(reason)));
    }

    private Message ask(Message request) {
        Message answer = exchange(request);
        String error = answer.text("error");
        if (error == null) {
            return answer;
        }
        Kind kind =
                switch (String.valueOf(answer.text("kind"))) {
                    case "invalid" -> Kind.INVALID;
                    case "refused" -> Kind.REFUSED;
                    default -> Kind.UNAVAILABLE;
                };
        throw new SolocronException(kind, error);
    }

    private Message exchange(Message request) {
        long id = lastId.incrementAndGet();
        BlockingQueue<Message> answers = new ArrayBlockingQueue<>(1);
        waiting.put(id, answers);
        try {
            if (!outbox.send(request.with("id", id))) {
                return failure("the node is not running");
            }
            Message answer = answers.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            return answer != null ? answer : failure("the node did not answer");
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return failure("interrupted while waiting for the node's answer");
        } finally {
            waiting.remove(id);
        }
    }

    private static Message failure(String reason) {
        return Message.of("answer").with("error", reason);
    }
}
