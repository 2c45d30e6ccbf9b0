package solocron.spring.internal.quartz;

import java.lang.reflect.Proxy;
import java.util.Date;
import org.quartz.InterruptableJob;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerContext;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.UnableToInterruptJobException;
import org.quartz.impl.JobExecutionContextImpl;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.TriggerFiredBundle;
import org.springframework.beans.MutablePropertyValues;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import solocron.spring.SolocronQuartzJob;
import solocron.spring.SolocronRun;
import solocron.spring.internal.worker.Work;

/** Executes a new instance of a Quartz job, made as Spring Boot makes one: autowired, and given its data by setters. */
record QuartzCall(AutowireCapableBeanFactory beans, SolocronQuartzJob registered, String name) implements Work {
    @Override
    public void perform(SolocronRun run) throws JobExecutionException {
        Job job = beans.createBean(registered.detail().getJobClass());
        JobExecutionContextImpl context = new JobExecutionContextImpl(absentScheduler(), firingOf(run), job);
        PropertyAccessorFactory.forBeanPropertyAccess(job)
                .setPropertyValues(new MutablePropertyValues(context.getMergedJobDataMap()), true);
        if (job instanceof InterruptableJob interruptable) {
            run.stopping().thenRun(() -> interrupt(interruptable, run));
        }
        while (true) {
            try {
                job.execute(context);
                return;
            } catch (JobExecutionException failure) {
                if (!failure.refireImmediately() || run.isStopping()) {
                    throw failure;
                }
                run.println("Firing again at once, after " + failure);
                context.incrementRefireCount();
            }
        }
    }

    private TriggerFiredBundle firingOf(SolocronRun run) {
        OperableTrigger trigger = (OperableTrigger) triggerOf(run);
        trigger.setJobKey(registered.detail().getKey());
        trigger.setFireInstanceId(run.id());
        trigger.getJobDataMap().putAll(run.params());
        Date scheduled = Date.from(run.scheduledAt());
        JobDetail detail = (JobDetail) registered.detail().clone();
        return new TriggerFiredBundle(
                detail, trigger, null, false, new Date(), scheduled, null, trigger.getFireTimeAfter(scheduled));
    }

    /** A copy, which the run may change. The second trigger's job is {@code <name>-2}, and so on. */
    private Trigger triggerOf(SolocronRun run) {
        if (registered.triggers().isEmpty()) {
            return TriggerBuilder.newTrigger().withIdentity(name).build();
        }
        int index = run.job().equals(name) ? 0 : Integer.parseInt(run.job().substring(name.length() + 1)) - 1;
        return (Trigger) ((OperableTrigger) registered.triggers().get(index)).clone();
    }

    private static void interrupt(InterruptableJob job, SolocronRun run) {
        try {
            job.interrupt();
        } catch (UnableToInterruptJobException failure) {
            run.println("The job could not be interrupted: " + failure);
        }
    }

    /** Spring's {@code QuartzJobBean} asks the scheduler for its context, so there has to be one. */
    private static Scheduler absentScheduler() {
        return (Scheduler) Proxy.newProxyInstance(
                Scheduler.class.getClassLoader(),
                new Class<?>[] {Scheduler.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getContext" -> new SchedulerContext();
                    case "getSchedulerName", "getSchedulerInstanceId", "toString" -> "solocron";
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "equals" -> proxy == arguments[0];
                    default ->
                        throw new SchedulerException("Solocron runs this job, so there is no Quartz scheduler for "
                                + method.getName() + "(); the Solocron bean triggers and cancels runs");
                });
    }
}
