package solocron.spring.internal.methods;

import java.util.Objects;
import java.util.function.Function;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.Assert;
import solocron.spring.SolocronJob;
import solocron.spring.internal.jobs.DeclaredJob;
import solocron.spring.internal.jobs.Durations;
import solocron.spring.internal.jobs.JobKeys;
import solocron.spring.internal.shedlock.ShedLockMethod;
import solocron.spring.internal.worker.StartupException;
import solocron.spring.internal.worker.Work;

/** Makes a job of a method and its annotations. */
final class MethodJobs {
    private final ConfigurableListableBeanFactory beans;
    private final EmbeddedValueResolver resolver;

    MethodJobs(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        resolver = new EmbeddedValueResolver(beans);
    }

    DeclaredJob declare(BeanMethod target) {
        try {
            return read(target);
        } catch (IllegalArgumentException | IllegalStateException | BeansException fault) {
            throw StartupException.inJob(target.origin(), fault.getMessage());
        }
    }

    private DeclaredJob read(BeanMethod target) {
        JobKeys keys = new JobKeys();
        Work call = new MethodCall(beans, target);
        Function<JobKeys, Work> work = finalKeys -> call;
        if (AnnotatedElementUtils.isAnnotated(target.method(), Selection.SCHEDULER_LOCK)) {
            ShedLockMethod locked = new ShedLockMethod(beans, target.type(), target.method(), this::resolve);
            locked.shareKey(keys);
            work = finalKeys -> locked.around(call, finalKeys);
        }
        String name = "";
        SolocronJob annotation = AnnotatedElementUtils.findMergedAnnotation(target.method(), SolocronJob.class);
        if (annotation != null) {
            name = resolve(annotation.name());
            addKeys(annotation, keys);
        }
        return new DeclaredJob(
                name.isEmpty() ? target.defaultName() : name,
                target.origin(),
                new ScheduledReader(this::resolve).read(target.method()),
                keys,
                work);
    }

    private void addKeys(SolocronJob annotation, JobKeys keys) {
        Assert.isTrue(
                annotation.value().isEmpty() || !annotation.key().isEmpty(),
                () -> "value is what a key stores, and there is no key; to name the job, write @SolocronJob(name = \""
                        + annotation.value() + "\")");
        setText(keys, "lock.key", resolve(annotation.key()));
        setText(keys, "lock.value", resolve(annotation.value()));
        setText(keys, "lock.ttl", Durations.toJobKey(resolve(annotation.ttl())));
        setText(keys, "lock.hold", Durations.toJobKey(resolve(annotation.hold())));
        setText(keys, "timeout", Durations.toJobKey(resolve(annotation.timeout())));
        if (annotation.db() != -1) {
            keys.set("lock.db", annotation.db());
        }
        if (annotation.retries() != 0) {
            keys.set("retries", annotation.retries());
        }
        if (annotation.everyNode()) {
            keys.set("run_on", "all");
        }
    }

    private static void setText(JobKeys keys, String path, String text) {
        if (!text.isEmpty()) {
            keys.set(path, text);
        }
    }

    private String resolve(String text) {
        String resolved = Objects.requireNonNullElse(resolver.resolveStringValue(text), "");
        // Without a PropertySourcesPlaceholderConfigurer, Spring leaves an unknown placeholder as it is.
        Assert.isTrue(!resolved.contains("${"), () -> "a placeholder in \"" + resolved + "\" has no value");
        return resolved.strip();
    }
}
