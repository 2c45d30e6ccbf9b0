package solocron.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static solocron.spring.support.Cluster.eventually;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import net.javacrumbs.shedlock.core.LockAssert;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockExtender;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import solocron.spring.support.Cluster;

/** One application's code, run as an old copy with only ShedLock and as a new one with the starter. */
class ShedLockTest {
    @RegisterExtension
    static final Cluster cluster = new Cluster();

    static final AtomicInteger entered = new AtomicInteger();
    static final Semaphore gate = new Semaphore(0);
    static ConfigurableApplicationContext oldCopy;
    static ConfigurableApplicationContext newCopy;

    static class Tasks {
        @Scheduled(cron = "@yearly")
        @SchedulerLock(name = "${lock:report}")
        public void report() throws InterruptedException {
            LockAssert.assertLocked();
            LockExtender.extendActiveLock(Duration.ofMinutes(20), Duration.ZERO);
            entered.incrementAndGet();
            gate.acquire();
        }

        @Async
        @Scheduled(cron = "@yearly")
        @SchedulerLock(name = "brief", lockAtMostFor = "PT20M", lockAtLeastFor = "5m")
        public void brief() {
            LockAssert.assertLocked();
            SolocronRun.current().println("was called");
        }

        @SchedulerLock(name = "unscheduled")
        public void unscheduled() {}
    }

    @EnableAsync
    @EnableScheduling
    @EnableSchedulerLock(defaultLockAtMostFor = "10m")
    @Import(Tasks.class)
    static class Application {
        @Bean
        LettuceConnectionFactory connections() {
            RedisStandaloneConfiguration server = new RedisStandaloneConfiguration("127.0.0.1", cluster.port());
            server.setDatabase(3);
            return new LettuceConnectionFactory(server);
        }

        @Bean
        LockProvider locks(RedisConnectionFactory connections, Environment environment) {
            LockProvider redis = new RedisLockProvider(connections, "live", "shop");
            // The starter cannot see into this one, as with a provider for an SQL database.
            return environment.containsProperty("opaque") ? redis::lock : redis;
        }
    }

    @BeforeAll
    static void start() {
        oldCopy = cluster.launch(Application.class, "solocron.enabled=false");
        newCopy = cluster.start(Application.class);
    }

    static Optional<SimpleLock> lockAsOldCopy(String name) {
        return oldCopy.getBean(LockProvider.class)
                .lock(new LockConfiguration(Instant.now(), name, Duration.ofMinutes(1), Duration.ZERO));
    }

    static void awaitEntry(Runnable call) {
        int before = entered.get();
        call.run();
        eventually().until(() -> entered.get() == before + 1);
    }

    static void callInOldCopy() {
        try {
            oldCopy.getBean(Tasks.class).report();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    @Test
    void oldAndNewCopiesExcludeEachOther() {
        awaitEntry(() -> newCopy.getBean(Solocron.class).trigger("tasks.report"));
        assertThat(cluster.redis("-n", "3", "GET", "shop:live:report"))
                .isNotEmpty()
                .doesNotStartWith("ADDED");
        assertThat(lockAsOldCopy("report")).isEmpty();
        gate.release();
        cluster.awaitOutcome("tasks.report", "succeeded");

        CompletableFuture<Void> oldCall = new CompletableFuture<>();
        awaitEntry(() -> CompletableFuture.runAsync(ShedLockTest::callInOldCopy).thenAccept(oldCall::complete));
        int entries = entered.get();
        cluster.solocron("trigger", "tasks.report");
        cluster.awaitOutcome("tasks.report", "skipped");
        assertThat(entered).hasValue(entries);
        assertThat(cluster.solocron("locks", "--match", "shop:*", "--db", "3", "--json")
                        .text())
                .contains("\"shedlock\"");
        gate.release();
        oldCall.join();
    }

    @Test
    void lockAtLeastForKeepsTheKeyAfterTheRun() {
        Cluster.Result result = cluster.run("tasks.brief");
        assertThat(result.text()).contains("was called");
        assertThat(result.status()).isZero();
        assertThat(Long.parseLong(cluster.redis("-n", "3", "TTL", "shop:live:brief")))
                .isBetween(120L, 300L);
        assertThat(lockAsOldCopy("brief")).isEmpty();
    }

    @Test
    void onlyScheduledMethodsAreTaken() {
        assertThat(cluster.solocron("jobs").text()).contains("tasks.report").doesNotContain("unscheduled");
    }

    @Test
    void withAnotherStoreShedLockTakesItsOwnLock() {
        String[] properties = {"opaque=true", "lock=elsewhere", "solocron.namespace=other"};
        try (ConfigurableApplicationContext copy = cluster.start(Application.class, properties)) {
            Solocron solocron = copy.getBean(Solocron.class);
            SimpleLock held = lockAsOldCopy("elsewhere").orElseThrow();
            int entries = entered.get();
            solocron.trigger("tasks.report");
            eventually().until(() -> cluster.solocronIn("other", "logs", "tasks.report")
                    .text()
                    .contains("not called"));
            assertThat(entered).hasValue(entries);
            held.unlock();

            awaitEntry(() -> solocron.trigger("tasks.report"));
            assertThat(cluster.redis("-n", "3", "GET", "shop:live:elsewhere")).startsWith("ADDED");
            gate.release();
        }
    }
}
