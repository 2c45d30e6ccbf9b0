package solocron.spring.internal.worker;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Gives each run a thread, so that none waits for another. While runs are queued, one more thread is always on its way.
 * A burst of short runs thus shares a few threads, where waking one for each would cost more than the runs.
 */
final class RunThreads {
    private final Consumer<Run> perform;
    private final Queue<Run> queued = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean threadIsComing = new AtomicBoolean();
    private final AtomicInteger count = new AtomicInteger();
    // The node's slots bound the number of threads.
    private final ExecutorService pool =
            Executors.newCachedThreadPool(body -> Threads.daemon("solocron-" + count.incrementAndGet(), body));

    RunThreads(Consumer<Run> perform) {
        this.perform = perform;
    }

    void start(Run run) {
        queued.add(run);
        callThread();
    }

    void close() {
        pool.shutdown();
    }

    private void callThread() {
        if (!queued.isEmpty() && threadIsComing.compareAndSet(false, true)) {
            try {
                pool.execute(this::work);
            } catch (OutOfMemoryError noThread) {
                threadIsComing.set(false);
                for (Run run = queued.poll(); run != null; run = queued.poll()) {
                    run.end(noThread.toString());
                }
            }
        }
    }

    private void work() {
        threadIsComing.set(false);
        for (Run run = queued.poll(); run != null; run = queued.poll()) {
            callThread();
            perform.accept(run);
        }
    }
}
