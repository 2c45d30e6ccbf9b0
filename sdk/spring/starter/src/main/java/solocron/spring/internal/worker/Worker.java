package solocron.spring.internal.worker;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Keeps a node running as a child of this JVM, from one start to one stop; see sdk/worker-protocol.md. */
public final class Worker {
    private static final Log LOG = LogFactory.getLog(Worker.class);
    private static final long STEP_MS = 100;
    private static final long SILENCE_LIMIT_MS = 5_000;
    /** The program may have to be read from a cold disk, on a machine that is busy starting. */
    private static final long FIRST_SILENCE_LIMIT_MS = 20_000;
    /** Three pulses. A shorter silence says nothing of a live node, however short a lease is. */
    private static final long SUSPICIOUS_SILENCE_MS = 1_500;

    private static final long LONGEST_PAUSE_MS = 30_000;
    /** How long after the grace period interrupted methods have to return and be recorded. */
    private static final Duration LAST_CHANCE = Duration.ofSeconds(5);

    private final NodeProgram program;
    private final Conversation conversation;
    private final Thread supervisor = Threads.daemon("solocron-supervisor", this::supervise);
    private volatile boolean abandoned;
    private long nextPauseMs;

    public Worker(NodeSettings settings, List<OfferedJob> jobs) {
        program = new NodeProgram(settings.binary());
        conversation = new Conversation(settings, jobs);
    }

    /** Returns once the node has accepted the jobs, which needs no Redis. */
    public void start() {
        supervisor.start();
        try {
            conversation.welcomed.join();
        } catch (CompletionException failure) {
            throw (StartupException) failure.getCause();
        }
    }

    public NodeStatus status() {
        return conversation.status();
    }

    public Requests requests() {
        return conversation.requests;
    }

    /** Lets runs finish for the grace period, and then interrupts them. The node outlives this call if a run does. */
    public void stop(Duration grace) {
        conversation.shutDown(grace);
        try {
            supervisor.join(grace.plus(LAST_CHANCE).toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        abandoned = true;
        for (Run run : conversation.runs.unrecorded()) {
            LOG.warn("The " + run
                    + (run.hasEnded()
                            ? " has ended, but Redis may not have its outcome, and would then show it as lost"
                            : " has not returned. It keeps its lease until it does, or the application exits"));
        }
    }

    private void supervise() {
        try {
            String fate = runNode();
            conversation.welcomed.completeExceptionally(program.unusable(fate));
            while (!conversation.welcomed.isCompletedExceptionally() && needsNode()) {
                LOG.error("Solocron starts its node again in %d ms: %s"
                        .formatted(nextPauseMs, conversation.whyNodeWent()));
                pause();
                if (needsNode()) {
                    runNode();
                }
            }
            conversation.runs.close();
        } catch (InterruptedException | RuntimeException failure) {
            conversation.welcomed.completeExceptionally(program.unusable(failure.toString()));
            LOG.error("Solocron's node is no longer supervised", failure);
        }
    }

    private boolean needsNode() {
        if (!conversation.isShuttingDown()) {
            return true;
        }
        return !(abandoned ? conversation.runs.going() : conversation.runs.unrecorded()).isEmpty();
    }

    /** Returns once the node has gone, with the reason. */
    private String runNode() throws InterruptedException {
        String fate;
        try {
            fate = watch(new Child(program.start(), conversation::greet, conversation::receive));
        } catch (IOException failure) {
            fate = failure.getMessage();
        }
        conversation.nodeHasGone(fate);
        return fate;
    }

    private String watch(Child child) throws InterruptedException {
        conversation.silence.reset();
        child.startReading();
        String fate = null;
        for (long steps = 0; !child.exitsWithin(STEP_MS); steps++) {
            long limit = conversation.welcomed.isDone() ? SILENCE_LIMIT_MS : FIRST_SILENCE_LIMIT_MS;
            if (conversation.silence.milliseconds() >= limit) {
                fate = "it said nothing for " + limit / 1000 + " s, and was killed";
                child.kill();
            }
            if (conversation.nodeHasBeenReady() && steps * STEP_MS >= 1000) {
                nextPauseMs = 0;
            }
            guardLeases();
        }
        int status = child.finish();
        if (status == 0 && conversation.isShuttingDown()) {
            // That status says that every end is recorded.
            conversation.runs.forgetEnded();
        }
        return fate != null ? fate : "it exited with status " + status + child.lastWords();
    }

    private void pause() throws InterruptedException {
        for (long left = nextPauseMs; left > 0 && needsNode(); left -= STEP_MS) {
            Thread.sleep(STEP_MS);
            guardLeases();
        }
        nextPauseMs = Math.min(Math.max(2 * nextPauseMs, STEP_MS), LONGEST_PAUSE_MS);
    }

    /** A node that has been ready, and still speaks, stops its runs itself. */
    private void guardLeases() {
        if (!conversation.nodeHasBeenReady() || conversation.silence.milliseconds() >= SUSPICIOUS_SILENCE_MS) {
            conversation.runs.stopUnrenewed(conversation.millisecondsSinceReady());
        }
    }
}
