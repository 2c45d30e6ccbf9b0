package solocron.spring.internal.worker;

import solocron.spring.SolocronRun;

/** What a job does. */
@FunctionalInterface
public interface Work {
    /** Returns only once the work has really ended, since that frees the lease. */
    void perform(SolocronRun run) throws Throwable;
}
