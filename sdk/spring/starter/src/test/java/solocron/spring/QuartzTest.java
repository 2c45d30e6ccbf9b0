package solocron.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static solocron.spring.support.Cluster.eventually;

import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.InterruptableJob;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.impl.StdSchedulerFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.scheduling.quartz.QuartzJobBean;
import solocron.spring.internal.jobs.Offers;
import solocron.spring.internal.quartz.QuartzJobs;
import solocron.spring.internal.worker.OfferedJob;
import solocron.spring.support.Cluster;

class QuartzTest {
    @RegisterExtension
    static final Cluster cluster = new Cluster();

    static final Set<String> seen = ConcurrentHashMap.newKeySet();
    static ConfigurableApplicationContext application;

    @DisallowConcurrentExecution
    public static class Report extends QuartzJobBean {
        private final Environment environment;
        private int copies;

        Report(Environment environment) {
            this.environment = environment;
        }

        public void setCopies(int copies) {
            this.copies = copies;
        }

        @Override
        protected void executeInternal(JobExecutionContext context) {
            seen.add("%d %s for %s"
                    .formatted(
                            copies,
                            context.getMergedJobDataMap().getString("format"),
                            environment.getProperty("shop")));
            if (context.getScheduledFireTime()
                    .toInstant()
                    .equals(SolocronRun.current().scheduledAt())) {
                seen.add("on time by " + context.getTrigger().getKey().getName());
            }
            context.getJobDetail().getJobDataMap().put("copies", 99);
        }
    }

    public static class Refiring implements Job {
        private String reason;

        public void setReason(String reason) {
            this.reason = reason;
        }

        @Override
        public void execute(JobExecutionContext context) throws JobExecutionException {
            throw new JobExecutionException(reason + " " + context.getRefireCount(), context.getRefireCount() < 2);
        }
    }

    public static class Waiting implements InterruptableJob {
        private final Semaphore interrupted = new Semaphore(0);

        @Override
        public void execute(JobExecutionContext context) {
            interrupted.acquireUninterruptibly();
        }

        @Override
        public void interrupt() {
            interrupted.release();
        }
    }

    @PersistJobDataAfterExecution
    public static class Stateful extends Waiting {}

    static JobDetail report() {
        return newJob(Report.class)
                .withIdentity("report", "sales")
                .usingJobData("copies", 3)
                .usingJobData("format", "csv")
                .requestRecovery()
                .build();
    }

    static Trigger cron(String expression) {
        return newTrigger()
                .withIdentity("cron")
                .withSchedule(cronSchedule(expression)
                        .inTimeZone(TimeZone.getTimeZone("Europe/Berlin"))
                        .withMisfireHandlingInstructionIgnoreMisfires())
                .build();
    }

    static class Application {
        @Bean
        SolocronQuartzJob reportJob() {
            Trigger often = newTrigger()
                    .withIdentity("often")
                    .usingJobData("format", "pdf")
                    .withSchedule(
                            simpleSchedule().withIntervalInMilliseconds(300).repeatForever())
                    .build();
            return new SolocronQuartzJob(report(), cron("* * * ? * 1-7"), often);
        }

        @Bean
        SolocronQuartzJob refiring() {
            return new SolocronQuartzJob(
                    newJob(Refiring.class).withIdentity("refiring").build());
        }

        @Bean
        SolocronQuartzJob waiting() {
            return new SolocronQuartzJob(
                    newJob(Waiting.class).withIdentity("waiting").build());
        }
    }

    @BeforeAll
    static void start() {
        application = cluster.start(
                Application.class,
                "shop=Leeds",
                "solocron.jobs.refiring.params.reason.default=none",
                "solocron.jobs.waiting.timeout=200ms");
    }

    static List<OfferedJob> offer(Object... beans) {
        DefaultListableBeanFactory factory = new DefaultListableBeanFactory();
        for (Object bean : beans) {
            factory.registerSingleton(bean.getClass().getSimpleName(), bean);
        }
        return Offers.of(QuartzJobs.of(factory), new StandardEnvironment());
    }

    @Test
    void runsAJobWithItsDataAndItsTriggers() {
        eventually().untilAsserted(() -> assertThat(seen)
                .containsOnly("3 csv for Leeds", "3 pdf for Leeds", "on time by cron", "on time by often"));
    }

    @Test
    void refiresAndFailsWithAParameterAsData() {
        Cluster.Result result = cluster.solocron("trigger", "refiring", "--param", "reason=jam", "--wait");
        assertThat(result.status()).isNotZero();
        assertThat(result.text()).contains("jam 0", "jam 1", "JobExecutionException: jam 2\n\tat ");
    }

    @Test
    void aTimeoutCallsInterrupt() {
        application.getBean(Solocron.class).trigger("waiting");
        cluster.awaitOutcome("waiting", "timed_out");
    }

    @Test
    void settingsBecomeJobKeys() {
        OfferedJob job =
                offer(new SolocronQuartzJob(report(), cron("0 0 9 ? * 2"))).get(0);
        assertThat(job.name()).isEqualTo("sales.report");
        assertThat(job.keys())
                .isEqualTo(Map.of(
                        "schedule", "0 0 9 ? * 2",
                        "dialect", "quartz",
                        "zone", "Europe/Berlin",
                        "catch_up", "all",
                        "overlap", "queue",
                        "rerun_lost", true));
    }

    @Test
    void refusesWhatDoesNotCarryOver() {
        Trigger daily = cron("0 0 9 * * ?");
        assertRefused(
                "calendar",
                report(),
                daily.getTriggerBuilder().modifiedByCalendar("holidays").build());
        assertRefused(
                "end time",
                report(),
                daily.getTriggerBuilder().endAt(new Date(Long.MAX_VALUE)).build());
        assertRefused("repeats for ever", report(), newTrigger().build());
        assertRefused("withIdentity", newJob(Report.class).build(), daily);
        assertRefused(
                "@PersistJobData",
                newJob(Stateful.class).withIdentity("stateful").build(),
                daily);
    }

    @Test
    void refusesAJobThatQuartzWouldFireToo() throws SchedulerException {
        Properties settings = new Properties();
        settings.setProperty("org.quartz.threadPool.threadCount", "1");
        Scheduler quartz = new StdSchedulerFactory(settings).getScheduler();
        try {
            quartz.scheduleJob(report(), cron("0 0 9 * * ?"));
            SolocronQuartzJob job = new SolocronQuartzJob(report());
            assertThatThrownBy(() -> offer(job, quartz)).hasMessageContaining("Quartz would fire it too");
            quartz.pauseAll();
            assertThat(offer(job, quartz)).hasSize(1);
        } finally {
            quartz.shutdown();
        }
    }

    private static void assertRefused(String reason, JobDetail detail, Trigger trigger) {
        assertThatThrownBy(() -> offer(new SolocronQuartzJob(detail, trigger)))
                .hasMessageContainingAll(detail.getJobClass().getName(), reason);
    }
}
