package solocron.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static solocron.spring.support.Cluster.eventually;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.LoggerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import solocron.spring.support.Cluster;

/** One application, with a method of each kind. */
class MethodsTest {
    @RegisterExtension
    static final Cluster cluster = new Cluster();

    static final Set<String> seen = ConcurrentHashMap.newKeySet();
    static final Map<String, CompletableFuture<Void>> gates = new ConcurrentHashMap<>();
    static ConfigurableApplicationContext application;
    static Solocron solocron;

    static CompletableFuture<Void> gate(String name) {
        return gates.computeIfAbsent(name, key -> new CompletableFuture<>());
    }

    static void note(String method) {
        seen.add(method + " by " + SolocronRun.find().map(SolocronRun::job).orElse("Spring"));
    }

    static class Timed {
        @Scheduled(cron = "* * * * * ?", zone = "GMT+8")
        @SolocronJob(key = "timed:cron", value = "mine", db = 2, hold = "PT0.9S", ttl = "5s")
        void cron() {
            note("cron");
        }

        @Scheduled(fixedRateString = "${rate}")
        @Scheduled(fixedDelay = 300)
        @SolocronJob(name = "twice")
        private void twice() {
            note("twice");
        }

        @Scheduled(fixedRate = 200, initialDelay = 3_600_000)
        @SolocronJob
        void later() {
            note("later");
        }

        @Scheduled(cron = "-")
        @SolocronJob
        void disabled() {
            note("disabled");
        }

        @Scheduled(cron = "@hourly")
        @SolocronJob(everyNode = true, retries = 2)
        void everywhere() {}

        @Scheduled(fixedRate = 200)
        void plain() {
            note("plain");
        }
    }

    static class Proxied {
        @Transactional
        @SolocronJob
        public void transact() {
            LoggerFactory.getLogger(Proxied.class)
                    .info("in a transaction: {}", TransactionSynchronizationManager.isActualTransactionActive());
            throw new IllegalStateException("out of paper\nand of ink");
        }

        @Async
        @Transactional
        @SolocronJob
        public void async() throws InterruptedException {
            seen.add("async in a transaction: " + TransactionSynchronizationManager.isActualTransactionActive());
            new CountDownLatch(1).await();
        }

        @Async
        public CompletableFuture<Thread> noJob() {
            return CompletableFuture.completedFuture(Thread.currentThread());
        }
    }

    static class Deferred {
        @SolocronJob
        CompletableFuture<Void> future(SolocronRun run) {
            note("future");
            run.stopping().thenRun(() -> seen.add("future was asked to stop"));
            return gate("future");
        }

        @Scheduled(cron = "@yearly")
        @SolocronJob
        Mono<Void> mono() {
            return Mono.fromFuture(gate("mono")).doOnSubscribe(subscription -> note("mono"));
        }

        @SolocronJob(timeout = "100ms")
        Flux<Object> endless(SolocronRun run) {
            return Flux.never().takeUntilOther(Mono.fromCompletionStage(run.stopping()));
        }

        @SolocronJob
        void remind(SolocronRun run) {
            seen.add("order " + run.params().get("orderId") + " with "
                    + run.key().orElseThrow());
        }

        @SolocronJob
        void chatter(SolocronRun run) {
            run.println("a" + "😀".repeat(10_000) + "\u0001\"\\");
            LoggerFactory.getLogger(Deferred.class).warn("careful", new IllegalStateException("wet paint"));
            CompletableFuture.runAsync(
                            () -> LoggerFactory.getLogger(Deferred.class).warn("another thread"))
                    .join();
        }
    }

    static class Counted {
        Counted(String name) {
            seen.add(name + " was made");
        }

        @SolocronJob
        public void work() {
            note("work");
        }
    }

    static class Transactions extends AbstractPlatformTransactionManager {
        private static final long serialVersionUID = 1;

        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {
            note("rollback");
        }
    }

    @EnableAsync
    @EnableScheduling
    @EnableTransactionManagement
    @Import({Timed.class, Proxied.class, Deferred.class, Transactions.class})
    static class Application {
        @Bean
        @Lazy
        Counted lazy() {
            return new Counted("lazy");
        }

        @Bean
        @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
        Counted scoped() {
            return new Counted("scoped");
        }
    }

    @BeforeAll
    static void start() {
        application = cluster.start(
                Application.class,
                "rate=PT0.2S",
                "solocron.node-name=web-1",
                "solocron.arguments=--label=role=batch",
                "solocron.jobs.deferred.remind.params.orderId.pattern=[0-9]+",
                "solocron.jobs.deferred.remind.tags[0]=mail",
                "solocron.jobs.deferred.remind.keep-runs=7",
                "solocron.jobs.deferred.remind.labels.role=batch");
        solocron = application.getBean(Solocron.class);
    }

    static void awaitSeen(String... notes) {
        eventually().untilAsserted(() -> assertThat(seen).contains(notes));
    }

    @Test
    void firesItsOwnMethodsAndLeavesSpringTheRest() {
        awaitSeen("cron by timed.cron", "twice by twice", "twice by twice-2", "plain by Spring");
        assertThat(application.getBean(ScheduledTaskHolder.class).getScheduledTasks())
                .singleElement()
                .asString()
                .endsWith("plain");
        assertThat(seen).noneMatch(note -> note.matches("(later|disabled) .*|(cron|twice) by Spring"));
        assertThat(cluster.solocron("jobs").text()).contains("timed.later").doesNotContain("disabled");
    }

    @Test
    void holdsTheKeyInItsDatabase() {
        eventually().until(() -> cluster.redis("-n", "2", "GET", "timed:cron").startsWith("mine"));
    }

    @Test
    void anExceptionRollsBackAndFailsTheRunWithItsTrace() {
        Cluster.Result result = cluster.run("proxied.transact");
        assertThat(result.status()).isNotZero();
        assertThat(result.text())
                .contains("INFO MethodsTest$Proxied: in a transaction: true\n")
                .contains("IllegalStateException: out of paper\nand of ink\n\tat solocron.spring.MethodsTest$Proxied");
        assertThat(seen).contains("rollback by proxied.transact");
        assertThat(cluster.has("proxied.transact", "failed")).isTrue();
    }

    @Test
    void anAsyncMethodIsTheRunUntilItEnds() {
        TriggeredRun run = solocron.trigger("proxied.async");
        awaitSeen("async in a transaction: true");
        assertThat(solocron.cancelRun("proxied.async", run.id())).isTrue();
        cluster.awaitOutcome("proxied.async", "cancelled");
        assertThat(cluster.solocron("logs", "proxied.async").text()).contains("InterruptedException");
        assertThat(application.getBean(Proxied.class).noJob().join()).isNotSameAs(Thread.currentThread());
    }

    @Test
    void aFutureKeepsItsLeaseThroughAStop() {
        TriggeredRun run = solocron.trigger("deferred.future");
        awaitSeen("future by deferred.future");
        solocron.cancelRun("deferred.future", run.id());
        awaitSeen("future was asked to stop");
        // A whole other run passes through the node, so an end sent before it would have been recorded.
        cluster.run("scoped.work");
        assertThat(cluster.has("deferred.future", "running")).isTrue();
        gate("future").complete(null);
        cluster.awaitOutcome("deferred.future", "cancelled");
    }

    @Test
    void aPublisherIsSubscribedToAndItsErrorFailsTheRun() {
        solocron.trigger("deferred.mono");
        awaitSeen("mono by deferred.mono");
        assertThat(cluster.has("deferred.mono", "running")).isTrue();
        gate("mono").completeExceptionally(new IllegalStateException("no stock"));
        cluster.awaitOutcome("deferred.mono", "failed");
        assertThat(cluster.solocron("logs", "deferred.mono").text()).contains("no stock");
    }

    @Test
    void aPublisherCanEndAtItsStop() {
        solocron.trigger("deferred.endless");
        cluster.awaitOutcome("deferred.endless", "timed_out");
    }

    @Test
    void lazyAndScopedBeansAreFoundAndMadeWhenTheyRun() {
        assertThat(seen).doesNotContain("lazy was made");
        assertThat(cluster.run("lazy.work").status()).isZero();
        assertThat(cluster.run("scoped.work").status()).isZero();
        assertThat(seen).contains("lazy was made", "work by lazy.work", "work by scoped.work");
    }

    @Test
    void outputHasWhatTheRunsOwnThreadLogs() {
        assertThat(cluster.run("deferred.chatter").text())
                .contains("a" + "😀".repeat(10_000), "WARN MethodsTest$Deferred: careful\n", "wet paint\n\tat ")
                .doesNotContain("another thread");
    }

    @Test
    void theBeanTriggersDelaysAndCancels() {
        String job = "deferred.remind";
        Instant time = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);
        RunRequest tomorrow = RunRequest.at(time).withParam("orderId", "7").withKey("order-7");
        TriggeredRun first = solocron.trigger(job, tomorrow);
        assertThat(first).isEqualTo(new TriggeredRun(first.id(), true, time));
        assertThat(solocron.trigger(job, tomorrow)).isEqualTo(new TriggeredRun(first.id(), false, time));
        assertThat(solocron.cancel(job, "order-7")).isTrue();
        assertThat(solocron.cancel(job, "order-7")).isFalse();

        solocron.trigger(
                job,
                RunRequest.in(Duration.ofMillis(100)).withParam("orderId", "8").withKey("order-8"));
        awaitSeen("order 8 with order-8");
        assertThatThrownBy(() -> solocron.trigger(job, RunRequest.now().withParam("orderId", "x")))
                .isInstanceOfSatisfying(SolocronException.class, failure -> assertThat(failure.kind())
                        .isEqualTo(SolocronException.Kind.INVALID));
    }

    @Test
    void noRunIsCurrentOutsideOne() {
        assertThatThrownBy(SolocronRun::current).isInstanceOf(IllegalStateException.class);
    }
}
