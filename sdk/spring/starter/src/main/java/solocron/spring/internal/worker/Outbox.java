package solocron.spring.internal.worker;

import java.io.ByteArrayOutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** The way to whichever node is running. A sender waits while the pipe is full, so output does not pile up in memory. */
final class Outbox {
    private static final long GATHER_MS = 2;

    // Fair, so that a method which logs without pause does not hold up the pulse.
    private final Lock lock = new ReentrantLock(true);
    private final Queue<Supplier<Message>> gathered = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean isGathering = new AtomicBoolean();
    private final ScheduledThreadPoolExecutor writer = new ScheduledThreadPoolExecutor(
            1, body -> Threads.daemon("solocron-writer", body), new ThreadPoolExecutor.DiscardPolicy());
    private volatile Child child;

    /** Null while there is no node. */
    void connect(Child child) {
        this.child = child;
    }

    /** False if there is no node to take it. */
    boolean send(Message message) {
        return write(message.toLine());
    }

    /** Sends it with others in a moment, which wakes the node once for all. The supplier runs in an exclusive step. */
    void sendSoon(Supplier<Message> message) {
        gathered.add(message);
        if (isGathering.compareAndSet(false, true)) {
            writer.schedule(() -> exclusively(this::writeGathered), GATHER_MS, TimeUnit.MILLISECONDS);
        }
    }

    /** No other thread sends meanwhile. What a new node is told of earlier messages changes only in such a step. */
    void exclusively(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }

    void close() {
        writer.shutdown();
    }

    private void writeGathered() {
        isGathering.set(false);
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (Supplier<Message> message = gathered.poll(); message != null; message = gathered.poll()) {
            lines.writeBytes(message.get().toLine());
        }
        write(lines.toByteArray());
    }

    private boolean write(byte[] lines) {
        lock.lock();
        try {
            Child current = child;
            return current != null && current.write(lines);
        } finally {
            lock.unlock();
        }
    }
}
