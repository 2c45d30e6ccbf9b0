package solocron.spring.internal.methods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import solocron.spring.SolocronJob;
import solocron.spring.internal.jobs.Offers;
import solocron.spring.internal.worker.OfferedJob;

/** What annotations and properties become. No node takes part. */
class DeclarationsTest {
    static AnnotationConfigApplicationContext context(boolean takesAll, Class<?> source, String... properties) {
        Map<String, Object> values = Stream.of(properties)
                .map(property -> property.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.getEnvironment().getPropertySources().addLast(new MapPropertySource("file", values));
        context.registerBean(SchedulingTakeover.class, takesAll);
        context.register(source);
        return context;
    }

    static Map<String, OfferedJob> offers(AnnotationConfigApplicationContext context) {
        try (context) {
            context.refresh();
            return Offers.of(context.getBean(SchedulingTakeover.class).jobs(), context.getEnvironment()).stream()
                    .collect(Collectors.toMap(OfferedJob::name, job -> job));
        }
    }

    static Map<String, OfferedJob> offers(Class<?> source, String... properties) {
        return offers(context(false, source, properties));
    }

    @EnableScheduling
    static class Free {
        @Scheduled(
                cron = "${cron:}",
                zone = "${zone:}",
                fixedRateString = "${rate:}",
                fixedDelayString = "${delay:}",
                initialDelayString = "${initial:}",
                timeUnit = TimeUnit.SECONDS)
        @SolocronJob(name = "job")
        void method() {}
    }

    @ParameterizedTest
    @CsvSource({
        "rate=90, @every 90s",
        "rate=PT2H, @every 2h",
        "rate=1h30m, @every 90m",
        "delay=250ms, @delay 250ms",
        "delay=#{2*60}, @delay 2m"
    })
    void intervals(String property, String schedule) {
        OfferedJob job = offers(Free.class, property, "initial=5").get("job");
        assertThat(job.keys()).isEqualTo(Map.of("schedule", schedule));
        assertThat(job.initialDelay()).isEqualTo(Duration.ofSeconds(5));
    }

    @ParameterizedTest
    @CsvSource({
        "'', Asia/Tokyo",
        "Europe/Berlin, Europe/Berlin",
        "GMT+8, Etc/GMT-8",
        "GMT-3, Etc/GMT+3",
        "GMT, UTC",
        "PST, America/Los_Angeles"
    })
    void theZoneIsTheJvmsUnlessGiven(String zone, String name) {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        try {
            assertThat(offers(Free.class, "cron=0 0 9 ? * 2", "zone=" + zone)
                            .get("job")
                            .keys())
                    .isEqualTo(Map.of("schedule", "0 0 9 ? * 2", "dialect", "spring", "zone", name));
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "none=1, exactly one",
        "rate=5;delay=5, exactly one",
        "initial=5, once in each JVM",
        "cron=@daily;initial=5, initialDelay with cron",
        "rate=often, \"often\" is no duration",
        "rate=5s and more, is no duration",
        "cron=@daily;zone=Mars/Base, Mars/Base",
        "cron=@daily;zone=GMT+05:30, no IANA name",
        "cron=${absent}, absent"
    })
    void aWrongScheduleNamesTheMethod(String properties, String reason) {
        assertThatThrownBy(() -> offers(Free.class, properties.split(";")))
                .hasMessageContainingAll("Free.method()", reason);
    }

    @Test
    void aDashDisablesAndAPropertyReplacesTheSchedule() {
        assertThat(offers(Free.class, "cron=-", "solocron.jobs.job.timeout=1m")).isEmpty();
        assertThat(offers(Free.class, "rate=5", "solocron.jobs.job.schedule=-")).isEmpty();
        assertThat(offers(Free.class, "cron=-", "solocron.jobs.job.schedule=@every 1m")
                        .get("job")
                        .keys())
                .isEqualTo(Map.of("schedule", "@every 1m"));
    }

    static class SimpleTask {
        @SolocronJob(key = "simpleTask:methodOne", value = "v", db = 2, ttl = "PT1M", hold = "9s", retries = 3)
        void methodOne() {}

        @Scheduled(fixedRate = 1000)
        @Scheduled(cron = "-")
        @Scheduled(fixedDelay = 3000)
        @SolocronJob(name = "many", timeout = "1m")
        void many() {}
    }

    @Test
    void attributesBecomeKeys() {
        assertThat(offers(SimpleTask.class).get("simpleTask.methodOne").keys())
                .isEqualTo(Map.of(
                        "lock",
                        Map.of("key", "simpleTask:methodOne", "value", "v", "db", 2, "ttl", "1m", "hold", "9s"),
                        "retries",
                        3));
    }

    @Test
    void eachScheduleIsAJobAndTheyExcludeEachOther() {
        Map<String, OfferedJob> jobs =
                offers(SimpleTask.class, "solocron.jobs.many.retries=1", "solocron.jobs.many-3.timeout=2m");
        assertThat(jobs).containsOnlyKeys("simpleTask.methodOne", "many", "many-3");
        Map<String, String> group = Map.of("name", "many");
        assertThat(jobs.get("many").keys())
                .isEqualTo(Map.of("schedule", "@every 1s", "timeout", "1m", "retries", "1", "group", group));
        assertThat(jobs.get("many-3").keys())
                .isEqualTo(Map.of("schedule", "@delay 3s", "timeout", "2m", "retries", "1", "group", group));
        assertThat(offers(SimpleTask.class, "solocron.jobs.many.lock.db=1")
                        .get("many-3")
                        .keys())
                .containsEntry("lock", Map.of("db", "1", "key", "many"));
    }

    @Test
    void propertiesAreRelaxedAndTheEnvironmentWins() {
        AnnotationConfigApplicationContext context = context(
                false,
                SimpleTask.class,
                "hook=https://example.com/hook",
                "solocron.jobs.simple-task.method-one.lock=false",
                "solocron.jobs.simpleTask.methodOne.keepRuns=5",
                "solocron.jobs.simpleTask.methodOne.retry_delay=1s",
                "solocron.jobs[simpleTask.methodOne].labels[k8s.io/zone]=a",
                "solocron.jobs.simpleTask.methodOne.notify[1].url=${hook}",
                "solocron.jobs.simpleTask.methodOne.notify[0].url=${LEFT_TO_THE_NODE}");
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        "test-systemEnvironment", Map.of("SOLOCRON_JOBS_SIMPLETASK_METHODONE_RETRY_DELAY", "2s")));
        assertThat(offers(context).get("simpleTask.methodOne").keys())
                .isEqualTo(Map.of(
                        "retries",
                        3,
                        "keep_runs",
                        "5",
                        "retry_delay",
                        "2s",
                        "labels",
                        Map.of("k8s.io/zone", "a"),
                        "notify",
                        List.of(Map.of("url", "${LEFT_TO_THE_NODE}"), Map.of("url", "https://example.com/hook"))));
    }

    @Test
    void aPropertyOfNoJobListsTheJobs() {
        assertThatThrownBy(() -> offers(SimpleTask.class, "solocron.jobs.methodOne.timeout=1m"))
                .hasMessageContainingAll("solocron.jobs.methodOne.timeout", "simpleTask.methodOne");
    }

    static class Unmarked {
        @Scheduled(fixedRate = 3_600_000)
        void plain() {}

        @Scheduled(fixedRate = 3_600_000)
        @SchedulerLock(name = "report", lockAtMostFor = "500", lockAtLeastFor = "200ms")
        void locked() {}

        @Scheduled(initialDelay = 3_600_000)
        void warmUp() {}
    }

    @EnableScheduling
    static class Enabled extends Unmarked {}

    @Test
    void theScopeDecidesWhatIsTaken() {
        assertThat(offers(Unmarked.class)).isEmpty();
        assertThat(offers(Enabled.class)).containsOnlyKeys("enabled.locked");
        assertThat(offers(context(true, Enabled.class))).containsOnlyKeys("enabled.locked", "enabled.plain");
    }

    @Test
    void withNoProviderShedLocksDefaultKeyIsShared() {
        assertThat(offers(Enabled.class).get("enabled.locked").keys())
                .containsEntry("lock", Map.of("key", "job-lock:default:report", "ttl", "1s", "hold", "200ms"));
    }

    static class NameAsValue {
        @SolocronJob("report")
        void wrong() {}
    }

    static class Argument {
        @SolocronJob
        void wrong(String text) {}
    }

    static class SameName {
        @SolocronJob(name = "report")
        void other() {}

        @SolocronJob(name = "report")
        void wrong() {}
    }

    @EnableAsync
    static class PrivateInProxy {
        @Async
        public void other() {}

        @SolocronJob
        private void wrong() {}
    }

    @EnableAsync
    static class FinalInProxy {
        @Async
        public void other() {}

        @SolocronJob
        public final void wrong() {}
    }

    static class Woven {
        @Bean("org.springframework.scheduling.config.internalAsyncExecutionAspect")
        Object aspect() {
            return new Object();
        }

        @Async
        @SolocronJob
        public void wrong() {}
    }

    @ParameterizedTest
    @CsvSource({
        "NameAsValue, name = \"report\"",
        "Argument, no argument",
        "SameName, other()",
        "PrivateInProxy, proxy",
        "FinalInProxy, final",
        "Woven, AspectJ"
    })
    void aWrongMethodIsNamed(String source, String reason) throws ClassNotFoundException {
        Class<?> type = Class.forName(getClass().getName() + "$" + source);
        assertThatThrownBy(() -> offers(type)).hasMessageContainingAll(source + ".wrong()", reason);
    }

    @EnableScheduling
    static class Hidden {
        @Bean
        @Lazy
        Object hidden() {
            return new Unmarked();
        }
    }

    @Test
    void aMethodThatAppearsLateIsNotDroppedInSilence() {
        try (AnnotationConfigApplicationContext context = context(false, Hidden.class)) {
            context.refresh();
            assertThat(context.getBean(SchedulingTakeover.class).jobs()).isEmpty();
            assertThatThrownBy(() -> context.getBean("hidden")).hasMessageContaining("Unmarked.locked()");
        }
    }

    @Test
    void anotherProcessorWouldFireTwice() {
        assertThatThrownBy(() -> offers(ScheduledAnnotationBeanPostProcessor.class))
                .hasMessageContaining("a second time");
    }
}
