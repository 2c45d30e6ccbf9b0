package solocron.spring;

import java.time.Instant;

/**
 * A run that Redis has.
 *
 * @param isNew false if a run with the same key was already waiting or running; this is then that run
 */
public record TriggeredRun(String id, boolean isNew, Instant scheduledAt) {}
