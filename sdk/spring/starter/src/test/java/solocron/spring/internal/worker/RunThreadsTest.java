package solocron.spring.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RunThreadsTest {
    @Test
    void noRunOfABurstWaitsForAnother() throws InterruptedException {
        int runs = 200;
        CountDownLatch started = new CountDownLatch(runs);
        Semaphore gate = new Semaphore(0);
        RunThreads threads = new RunThreads(run -> {
            started.countDown();
            gate.acquireUninterruptibly();
        });
        try {
            for (int i = 0; i < runs; i++) {
                threads.start(new Run(Message.of("start"), new Outbox()));
            }
            assertThat(started.await(60, TimeUnit.SECONDS)).isTrue();
        } finally {
            gate.release(runs);
            threads.close();
        }
    }
}
