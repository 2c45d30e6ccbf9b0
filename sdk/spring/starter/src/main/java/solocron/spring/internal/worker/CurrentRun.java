package solocron.spring.internal.worker;

import solocron.spring.SolocronRun;

/** Which run each thread is doing. */
public final class CurrentRun {
    private static final ThreadLocal<SolocronRun> RUN = new ThreadLocal<>();

    private CurrentRun() {}

    /** Null if this thread is doing none. */
    public static SolocronRun get() {
        return RUN.get();
    }

    static void set(SolocronRun run) {
        RUN.set(run);
    }
}
