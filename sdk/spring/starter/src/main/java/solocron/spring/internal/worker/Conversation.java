package solocron.spring.internal.worker;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** What the application and its nodes say to each other. It outlasts a node that dies. */
final class Conversation {
    private static final Log LOG = LogFactory.getLog(Conversation.class);

    final Runs runs;
    final Requests requests;
    /** Completes with the first node's welcome, or fails with a {@link StartupException}. */
    final CompletableFuture<Void> welcomed = new CompletableFuture<>();
    /** Since the last message of any node. */
    final Silence silence = new Silence();

    private final NodeSettings settings;
    private final Map<String, OfferedJob> jobs = new LinkedHashMap<>();
    private final Outbox outbox = new Outbox();
    private volatile long lastReadyNanos = System.nanoTime();
    private volatile NodeStatus status = NodeStatus.NOT_STARTED;
    private volatile String session;
    private volatile String refusal;
    private volatile boolean nodeHasBeenReady;
    private volatile Long graceEndNanos;

    Conversation(NodeSettings settings, List<OfferedJob> offered) {
        this.settings = settings;
        offered.forEach(job -> jobs.put(job.name(), job));
        runs = new Runs(jobs, outbox);
        requests = new Requests(outbox);
    }

    NodeStatus status() {
        return isShuttingDown() ? status.because("shutting down") : status;
    }

    /** After {@link #nodeHasGone}. */
    String whyNodeWent() {
        return status.whyNotReady();
    }

    boolean nodeHasBeenReady() {
        return nodeHasBeenReady;
    }

    /** A freeze of this JVM counts, since leases go on expiring. */
    long millisecondsSinceReady() {
        return Duration.ofNanos(System.nanoTime() - lastReadyNanos).toMillis();
    }

    boolean isShuttingDown() {
        return graceEndNanos != null;
    }

    /** Tells a new node all that it must know of what went before. */
    void greet(Child child) {
        refusal = null;
        Message hello = settings.hello()
                .with("jobs", jobs.values().stream().map(OfferedJob::toJson).toList());
        outbox.exclusively(() -> {
            List<Run> unrecorded = runs.unrecorded();
            if (session != null) {
                hello.with("session", session)
                        .with("resume", unrecorded.stream().map(Run::toResume).toList());
            }
            outbox.connect(child);
            outbox.send(hello);
            unrecorded.forEach(Run::repeatEnd);
            if (isShuttingDown()) {
                sendShutdown();
            }
        });
    }

    void receive(Message message) {
        silence.reset();
        switch (String.valueOf(message.text("type"))) {
            case "start" -> runs.start(message);
            case "stop" -> runs.stop(message);
            case "pulse" -> pulse(message);
            case "answer" -> requests.answer(message);
            case "welcome" -> welcome(message);
            case "refused" -> refused(message);
            default -> LOG.debug("Ignoring the node's message " + message);
        }
    }

    void nodeHasGone(String why) {
        outbox.connect(null);
        nodeHasBeenReady = false;
        status = status.because(Objects.requireNonNullElse(refusal, "the node is not running: " + why));
        requests.failAll(status.whyNotReady());
    }

    void shutDown(Duration grace) {
        outbox.exclusively(() -> {
            graceEndNanos = System.nanoTime() + grace.toNanos();
            sendShutdown();
        });
    }

    private void sendShutdown() {
        long left = Duration.ofNanos(graceEndNanos - System.nanoTime()).toMillis();
        outbox.send(Message.of("shutdown").with("grace_ms", Math.max(left, 0)));
    }

    private void pulse(Message pulse) {
        boolean ready = pulse.flag("ready");
        if (ready) {
            nodeHasBeenReady = true;
            lastReadyNanos = System.nanoTime();
        }
        status = status.because(ready ? null : Objects.requireNonNullElse(pulse.text("reason"), "not ready"));
        runs.forget(pulse.list("recorded"));
        outbox.send(Message.of("pulse"));
    }

    private void welcome(Message welcome) {
        session = welcome.text("session");
        status = new NodeStatus(welcome.text("node"), welcome.text("version"), "connecting to Redis");
        if (!welcomed.isDone()) {
            welcome.list("warnings").forEach(LOG::warn);
            LOG.info("Solocron %s started as the node %s, with %s"
                    .formatted(
                            status.version(),
                            status.name(),
                            jobs.size() > 20 ? jobs.size() + " jobs" : "the jobs " + jobs.keySet()));
            welcomed.complete(null);
        }
    }

    private void refused(Message refused) {
        refusal = refused.text("message");
        OfferedJob job = jobs.get(refused.text("job"));
        welcomed.completeExceptionally(
                job != null
                        ? StartupException.inJob(job.origin(), refusal)
                        : new StartupException(
                                "Solocron's node did not start: " + refusal,
                                "Check solocron.url or spring.data.redis.*, and the other solocron.* properties."));
    }
}
