package solocron.spring;

import java.util.List;
import java.util.Objects;
import org.quartz.JobDetail;
import org.quartz.Trigger;

/**
 * A bean of this type has Solocron run a Quartz job, with no Quartz scheduler. The job's name is that of the detail's
 * key, after its group unless that is the default one. With no trigger, it runs when Solocron is asked to.
 *
 * <p>Each run gets a new, autowired instance. The merged {@code JobDataMap} has the detail's data, then the trigger's,
 * then the run's parameters. Start-up is refused while a {@code Scheduler} bean has a trigger for the same key that is
 * not paused. {@code InterruptableJob} and {@code refireImmediately} work as in Quartz.
 *
 * <p>These do not carry over:
 *
 * <ul>
 *   <li>{@code @PersistJobDataAfterExecution} is refused. Keep that state in a store of your own.
 *   <li>Calendars, end times, repeat counts and other kinds of trigger are refused. Use the job key {@code exclude}, or
 *       a delayed run.
 *   <li>The operations of {@code context.getScheduler()} throw. Use the {@link Solocron} bean.
 *   <li>Listeners, plugins, priorities and an exception that unschedules have no effect. Use the job keys {@code
 *       notify} and {@code after}, or pause the job.
 *   <li>{@code getPreviousFireTime()} is null, and {@code isRecovering()} is false.
 * </ul>
 */
public final class SolocronQuartzJob {
    private final JobDetail detail;
    private final List<Trigger> triggers;

    public SolocronQuartzJob(JobDetail detail, Trigger... triggers) {
        this.detail = Objects.requireNonNull(detail, "detail");
        this.triggers = List.of(triggers);
    }

    public JobDetail detail() {
        return detail;
    }

    public List<Trigger> triggers() {
        return triggers;
    }
}
