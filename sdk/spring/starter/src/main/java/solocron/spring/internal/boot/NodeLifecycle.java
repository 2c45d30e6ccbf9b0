package solocron.spring.internal.boot;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;
import solocron.spring.RunRequest;
import solocron.spring.Solocron;
import solocron.spring.SolocronException;
import solocron.spring.TriggeredRun;
import solocron.spring.internal.logs.LogCapture;
import solocron.spring.internal.worker.NodeSettings;
import solocron.spring.internal.worker.NodeStatus;
import solocron.spring.internal.worker.OfferedJob;
import solocron.spring.internal.worker.Requests;
import solocron.spring.internal.worker.StartupException;
import solocron.spring.internal.worker.Worker;

/** Runs a node for as long as the application context runs. */
final class NodeLifecycle implements Solocron, SmartLifecycle, DisposableBean {
    /** Below the web server and message listeners, whose work may trigger runs from their start to their end. */
    private static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 4096;

    private final NodeSettings settings;
    private final Supplier<List<OfferedJob>> jobs;
    private final Duration grace;
    private volatile Worker worker;
    private CompletableFuture<Void> stopped;

    NodeLifecycle(NodeSettings settings, Supplier<List<OfferedJob>> jobs, Duration grace) {
        this.settings = settings;
        this.jobs = jobs;
        this.grace = grace;
    }

    @Override
    public synchronized void start() {
        if (isRunning()) {
            return;
        }
        List<OfferedJob> offered = jobs.get();
        LogCapture.install();
        stopped = new CompletableFuture<>();
        // Set first, since a run may use this bean before start() has returned.
        worker = new Worker(settings, offered);
        try {
            worker.start();
        } catch (StartupException failure) {
            worker = null;
            throw failure;
        }
        if (!offered.isEmpty()) {
            // As Spring's scheduler does, this keeps an application with no web server from exiting.
            Thread keepAlive = new Thread(stopped::join, "solocron-keep-alive");
            keepAlive.setDaemon(false);
            keepAlive.start();
        }
    }

    /** Blocks, since Spring would otherwise destroy the beans at the very moment when runs are interrupted. */
    @Override
    public synchronized void stop() {
        if (isRunning()) {
            worker.stop(grace);
            worker = null;
            stopped.complete(null);
        }
    }

    /** Spring before 6.1 stops nothing when start-up fails. */
    @Override
    public void destroy() {
        stop();
    }

    @Override
    public boolean isRunning() {
        return worker != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public TriggeredRun trigger(String job, RunRequest request) {
        return requests().trigger(Objects.requireNonNull(job, "job"), request);
    }

    @Override
    public boolean cancel(String job, String key) {
        return requests().cancel(Objects.requireNonNull(job, "job"), Objects.requireNonNull(key, "key"));
    }

    @Override
    public boolean cancelRun(String job, String id) {
        return requests().cancelRun(Objects.requireNonNull(job, "job"), Objects.requireNonNull(id, "id"));
    }

    @Override
    public Optional<String> whyNotReady() {
        return Optional.ofNullable(status().whyNotReady());
    }

    NodeStatus status() {
        Worker current = worker;
        return current == null ? NodeStatus.NOT_STARTED : current.status();
    }

    private Requests requests() {
        Worker current = worker;
        if (current == null) {
            throw new SolocronException(
                    SolocronException.Kind.UNAVAILABLE,
                    "the node runs only while the application does; at start-up, trigger from an ApplicationRunner");
        }
        return current.requests();
    }
}
