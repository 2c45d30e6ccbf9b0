package solocron.spring;

import java.util.Optional;

/**
 * The bean that triggers and cancels runs of any job in the namespace. Each such call waits for Redis, for up to about
 * 10 s, and throws {@link SolocronException} if it fails.
 */
public interface Solocron {
    /** Runs a job now. */
    default TriggeredRun trigger(String job) {
        return trigger(job, RunRequest.now());
    }

    TriggeredRun trigger(String job, RunRequest request);

    /** Cancels the waiting or running run that has this key, and says whether there was one. */
    boolean cancel(String job, String key);

    /** Cancels the waiting or running run that has this id, and says whether there was one. */
    boolean cancelRun(String job, String id);

    /** Whether this application can take runs now. */
    default boolean isReady() {
        return whyNotReady().isEmpty();
    }

    /** What keeps this application from taking runs, such as {@code not connected to Redis}. */
    Optional<String> whyNotReady();
}
