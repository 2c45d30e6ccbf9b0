package solocron.spring;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import solocron.spring.internal.worker.CurrentRun;

/** One attempt at a job. Any thread may use it. */
public interface SolocronRun {
    /**
     * The run that this thread is doing.
     *
     * @throws IllegalStateException if there is none
     */
    static SolocronRun current() {
        return find().orElseThrow(() -> new IllegalStateException("This thread is not running a Solocron job"));
    }

    /** The run that this thread is doing, for a method that is also called in other ways. */
    static Optional<SolocronRun> find() {
        return Optional.ofNullable(CurrentRun.get());
    }

    String id();

    String job();

    /** Why it runs, such as {@code schedule}. */
    String cause();

    /** The firing's time, which stays the same in a late run or a retry. */
    Instant scheduledAt();

    /** Counts from 1. */
    int attempt();

    /** Greater than that of any earlier run of the job, so that a store can refuse a run that was overtaken. */
    long fencingToken();

    /** Counts from 0. */
    int shard();

    int shards();

    /** The job's parameters, with their defaults. */
    Map<String, String> params();

    /** The key that its trigger gave. */
    Optional<String> key();

    /** Whether it was asked to return: it timed out, was cancelled, or lost its lease. */
    boolean isStopping();

    /** Completes when it is asked to return. This is for work that an interrupt does not reach. */
    CompletionStage<Void> stopping();

    /** Adds a line to the run's output, and not to the application's log. */
    void println(String line);

    /** Shows how far the run is. The text may be null. */
    void progress(long done, long total, String text);
}
