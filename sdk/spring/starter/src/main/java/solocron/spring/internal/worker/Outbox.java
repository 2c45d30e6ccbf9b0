package solocron.spring.internal.worker;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The way to whichever node is running. A sender waits while the pipe is full, so nothing piles up in memory. */
final class Outbox {
    // Fair, so that a method which logs without pause does not hold up the pulse.
    private final Lock lock = new ReentrantLock(true);
    private volatile Child child;

    /** Null while there is no node. */
    void connect(Child child) {
        this.child = child;
    }

    /** False if there is no node to take it. */
    boolean send(Message message) {
        byte[] line = message.toLine();
        lock.lock();
        try {
            Child current = child;
            return current != null && current.write(line);
        } finally {
            lock.unlock();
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
}
