package solocron.spring.internal.shedlock;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.javacrumbs.shedlock.core.ClockProvider;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.LockingTaskExecutor;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;
import solocron.spring.internal.jobs.Durations;
import solocron.spring.internal.jobs.JobKeys;
import solocron.spring.internal.redis.RedisAddress;
import solocron.spring.internal.worker.Work;

/**
 * A method with {@code @SchedulerLock}. The node holds ShedLock's key if that is in its Redis; otherwise ShedLock takes
 * its own lock within the run. Either way, copies of the application that have only ShedLock are kept out.
 */
public final class ShedLockMethod {
    private static final Log LOG = LogFactory.getLog(ShedLockMethod.class);
    private static final String PROVIDER_TO_USE = "net.javacrumbs.shedlock.spring.annotation.LockProviderToUse";
    private static final Duration SHORTEST_TTL = Duration.ofSeconds(1);

    private final String name;
    private final Duration atMost;
    private final Duration atLeast;
    private final Optional<LockProvider> provider;
    private final RedisAddress redis;

    public ShedLockMethod(ListableBeanFactory beans, Class<?> type, Method method, UnaryOperator<String> placeholders) {
        SchedulerLock lock = AnnotatedElementUtils.getMergedAnnotation(method, SchedulerLock.class);
        Optional<EnableSchedulerLock> defaults = Arrays.stream(
                        beans.getBeanNamesForAnnotation(EnableSchedulerLock.class))
                .findFirst()
                .map(bean -> beans.findAnnotationOnBean(bean, EnableSchedulerLock.class));
        Function<String, Duration> duration = text -> Durations.parse(placeholders.apply(text), ChronoUnit.MILLIS);
        name = placeholders.apply(lock.name());
        Assert.hasText(name, "@SchedulerLock has no name");
        atLeast = duration.apply(
                given(lock.lockAtLeastFor(), defaults.map(EnableSchedulerLock::defaultLockAtLeastFor), "0"));
        atMost = duration.apply(given(
                lock.lockAtMostFor(),
                defaults.map(EnableSchedulerLock::defaultLockAtMostFor),
                Durations.format(longer(atLeast, Duration.ofMinutes(2)))));
        Assert.isTrue(atLeast.compareTo(atMost) <= 0, "lockAtLeastFor is longer than lockAtMostFor");
        provider = providerOf(beans, type, method);
        redis = RedisAddress.of(beans.getBean(Environment.class));
    }

    /** Makes ShedLock's key the job's {@code lock}, if the node can reach it. */
    public void shareKey(JobKeys keys) {
        provider.map(found -> KeyPlace.of(found, redis))
                .orElse(Optional.of(KeyPlace.DEFAULT))
                .ifPresent(place -> {
                    keys.set("lock.key", place.prefix() + name)
                            .set("lock.ttl", Durations.format(longer(atMost, SHORTEST_TTL)));
                    if (!atLeast.isZero()) {
                        keys.set("lock.hold", Durations.format(atLeast));
                    }
                    if (place.database() != null) {
                        keys.set("lock.db", place.database());
                    }
                });
    }

    /** Within its executor ShedLock counts the lock as this thread's, so its proxy and {@code LockAssert} pass. */
    public Work around(Work work, JobKeys keys) {
        boolean nodeHoldsKey = keys.has("lock.key") || provider.isEmpty();
        if (!nodeHoldsKey) {
            LOG.info("ShedLock goes on taking the lock " + name + " itself, within each run");
        }
        LockingTaskExecutor executor =
                new DefaultLockingTaskExecutor(nodeHoldsKey ? wanted -> Optional.of(new HeldByNode()) : provider.get());
        return run -> {
            LockingTaskExecutor.TaskWithResult<Boolean> task = () -> {
                work.perform(run);
                return true;
            };
            LockConfiguration wanted = new LockConfiguration(ClockProvider.now(), name, atMost, atLeast);
            if (!executor.executeWithLock(task, wanted).wasExecuted()) {
                run.println("The method was not called: someone else has ShedLock's lock " + name);
            }
        };
    }

    private static Optional<LockProvider> providerOf(ListableBeanFactory beans, Class<?> type, Method method) {
        return Stream.<AnnotatedElement>of(
                        method, type, method.getDeclaringClass().getPackage())
                .map(element -> MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY)
                        .get(PROVIDER_TO_USE))
                .filter(MergedAnnotation::isPresent)
                .findFirst()
                .map(choice -> beans.getBean(choice.getString("value"), LockProvider.class))
                .or(() -> Optional.ofNullable(
                        beans.getBeanProvider(LockProvider.class).getIfAvailable()));
    }

    private static String given(String own, Optional<String> byDefault, String otherwise) {
        return own.isBlank() ? byDefault.orElse(otherwise) : own;
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }

    /** The node renews the key for as long as the run lasts, and frees it. */
    private static final class HeldByNode implements SimpleLock {
        @Override
        public void unlock() {}

        @Override
        public Optional<SimpleLock> extend(Duration lockAtMostFor, Duration lockAtLeastFor) {
            return Optional.of(this);
        }
    }
}
