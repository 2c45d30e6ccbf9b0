package solocron.spring.internal.quartz;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.quartz.CronTrigger;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.utils.ClassUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.Assert;
import solocron.spring.SolocronQuartzJob;
import solocron.spring.internal.jobs.DeclaredJob;
import solocron.spring.internal.jobs.JobKeys;
import solocron.spring.internal.jobs.Schedule;
import solocron.spring.internal.worker.StartupException;

/** Makes a job of each {@link SolocronQuartzJob} bean. */
public final class QuartzJobs {
    /** Quartz's default misfire threshold. */
    private static final String MISFIRE_AFTER = "1m";

    private QuartzJobs() {}

    public static List<DeclaredJob> of(ConfigurableListableBeanFactory beans) {
        List<DeclaredJob> jobs = new ArrayList<>();
        beans.getBeansOfType(SolocronQuartzJob.class).forEach((bean, job) -> {
            String origin = job.detail().getJobClass().getName() + " of the bean " + bean;
            try {
                jobs.add(declare(beans, job, origin));
            } catch (IllegalArgumentException | SchedulerException fault) {
                throw StartupException.inJob(origin, fault.getMessage());
            }
        });
        return jobs;
    }

    private static DeclaredJob declare(ConfigurableListableBeanFactory beans, SolocronQuartzJob job, String origin)
            throws SchedulerException {
        JobDetail detail = job.detail();
        Assert.isTrue(
                !detail.isPersistJobDataAfterExecution(),
                "@PersistJobDataAfterExecution needs Quartz's job store; keep that state in a store of your own");
        // Without a name Quartz makes one up, and each copy of the application would have a job of its own.
        Assert.isTrue(
                !detail.getKey().getName().matches(".*-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
                "its JobDetail needs a name that is the same in every copy; use withIdentity");
        requireNotInQuartz(beans, detail);
        // JobDetail's getter for this has another name in Quartz 2.3.
        boolean exclusive = ClassUtils.isAnnotationPresent(detail.getJobClass(), DisallowConcurrentExecution.class);
        JobKeys keys = new JobKeys().set("overlap", exclusive ? "queue" : "allow");
        if (detail.requestsRecovery()) {
            keys.set("rerun_lost", true);
        }
        if (detail.getDescription() != null) {
            keys.set("description", detail.getDescription());
        }
        List<Schedule> schedules = job.triggers().isEmpty()
                ? List.of(Schedule.NONE)
                : job.triggers().stream().map(QuartzJobs::scheduleOf).toList();
        String group = detail.getKey().getGroup();
        String name = DeclaredJob.toName((group.equals(Scheduler.DEFAULT_GROUP) ? "" : group + ".")
                + detail.getKey().getName());
        return new DeclaredJob(name, origin, schedules, keys, finalKeys -> new QuartzCall(beans, job, name));
    }

    private static void requireNotInQuartz(ConfigurableListableBeanFactory beans, JobDetail detail)
            throws SchedulerException {
        for (Scheduler scheduler : beans.getBeansOfType(Scheduler.class).values()) {
            for (Trigger trigger : scheduler.getTriggersOfJob(detail.getKey())) {
                Assert.isTrue(
                        scheduler.getTriggerState(trigger.getKey()) == Trigger.TriggerState.PAUSED,
                        "Quartz would fire it too; remove or pause the trigger " + trigger.getKey());
            }
        }
    }

    private static Schedule scheduleOf(Trigger trigger) {
        Assert.isNull(trigger.getCalendarName(), "a trigger has a calendar; use the job key exclude");
        Assert.isNull(trigger.getEndTime(), "a trigger has an end time, which a job cannot have");
        Duration untilStart =
                Duration.between(Instant.now(), trigger.getStartTime().toInstant());
        Duration delay = untilStart.isNegative() ? Duration.ZERO : untilStart;
        if (trigger instanceof CronTrigger cron) {
            Map<String, Object> keys =
                    switch (cron.getMisfireInstruction()) {
                        case Trigger.MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY ->
                            Map.of("dialect", "quartz", "catch_up", "all");
                        case CronTrigger.MISFIRE_INSTRUCTION_DO_NOTHING ->
                            Map.of("dialect", "quartz", "max_late", MISFIRE_AFTER);
                        default -> Map.of("dialect", "quartz");
                    };
            return new Schedule(cron.getCronExpression(), cron.getTimeZone().toZoneId(), delay, keys);
        }
        if (trigger instanceof SimpleTrigger simple && simple.getRepeatCount() == SimpleTrigger.REPEAT_INDEFINITELY) {
            return Schedule.interval("@every", Duration.ofMillis(simple.getRepeatInterval()), delay);
        }
        throw new IllegalArgumentException("a trigger must be a CronTrigger, or a SimpleTrigger that repeats for ever");
    }
}
