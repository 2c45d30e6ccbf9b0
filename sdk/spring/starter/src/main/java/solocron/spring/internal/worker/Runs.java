package solocron.spring.internal.worker;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Performs each run on a thread of its own, and remembers it until its end is recorded. */
final class Runs {
    private static final Log LOG = LogFactory.getLog(Runs.class);
    private static final int LONGEST_REASON = 300;

    private final Map<String, OfferedJob> jobs;
    private final Outbox outbox;
    private final Map<String, Run> unrecorded = new ConcurrentHashMap<>();
    private final RunThreads threads = new RunThreads(this::perform);

    Runs(Map<String, OfferedJob> jobs, Outbox outbox) {
        this.jobs = jobs;
        this.outbox = outbox;
    }

    void start(Message start) {
        Run run = new Run(start, outbox);
        unrecorded.put(run.id(), run);
        threads.start(run);
    }

    void stop(Message stop) {
        Run run = unrecorded.get(stop.text("run"));
        if (run != null) {
            run.stop(stop);
        }
    }

    /** Stops the runs whose leases are at risk after so long with no node to renew them. */
    void stopUnrenewed(long milliseconds) {
        for (Run run : going()) {
            if (milliseconds >= run.leaseMs() / 2 && !jobs.get(run.job()).outlastsItsLease()) {
                run.stop(Message.of("stop").with("outcome", "lost").with("reason", "no node was renewing its lease"));
            }
        }
    }

    void forget(List<?> recordedIds) {
        for (Object id : recordedIds) {
            unrecorded.remove(id);
        }
    }

    void forgetEnded() {
        unrecorded.values().removeIf(Run::hasEnded);
    }

    List<Run> unrecorded() {
        return List.copyOf(unrecorded.values());
    }

    List<Run> going() {
        return unrecorded.values().stream().filter(run -> !run.hasEnded()).toList();
    }

    void close() {
        threads.close();
        outbox.close();
    }

    private void perform(Run run) {
        Throwable failure = attempt(run);
        if (failure == null) {
            // A node that was started before this client stopped the run would otherwise record a success.
            run.end(run.stopReason());
            return;
        }
        String reason = failure.getClass().getName();
        try {
            reason = reasonOf(failure);
            report(run, failure);
        } finally {
            run.end(reason);
        }
    }

    private Throwable attempt(Run run) {
        run.enter();
        try {
            jobs.get(run.job()).work().perform(run);
            return null;
        } catch (Throwable failure) {
            return failure;
        } finally {
            run.leave();
        }
    }

    private static void report(Run run, Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        run.println(trace.toString().stripTrailing());
        if (run.isStopping()) {
            LOG.warn("The " + run + " was stopped (" + run.stopReason() + "), and threw " + failure);
        } else {
            LOG.error("The " + run + " failed", failure);
        }
    }

    private static String reasonOf(Throwable failure) {
        String line =
                failure.toString().lines().findFirst().orElse(failure.getClass().getName());
        return line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "…" : line;
    }
}
