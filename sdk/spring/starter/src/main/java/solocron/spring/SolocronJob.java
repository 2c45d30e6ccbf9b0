package solocron.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method a job, which runs once for each firing however many copies of the application there are.
 *
 * <p>The schedule is that of {@code @Scheduled} on the same method, which Spring then no longer fires. With none, the
 * job runs when it is triggered. The method takes no argument, or one {@link SolocronRun}.
 *
 * <p>Texts may have placeholders, and a duration reads like {@code 9s}, {@code 1h30m} or {@code PT9S}. The properties
 * {@code solocron.jobs.<name>.<key>} set any job key, and override these attributes. Their names are relaxed, so {@code
 * SOLOCRON_JOBS_REPORT_OVERDUE_AFTER} works too. A {@code schedule} there replaces all of the method's, and {@code -}
 * disables it. A wrong annotation or key stops start-up, with the method's name.
 *
 * <p>Some cases are special:
 *
 * <ul>
 *   <li>Several {@code @Scheduled} make several jobs, which share a group or their lock, and the properties of the
 *       first. With {@link #everyNode} or {@code shards}, they can overlap each other.
 *   <li>{@code cron = "-"} makes no job in this copy. {@code initialDelay} alone is an error, and {@code scheduler}
 *       has no effect, since each run has a thread of its own.
 *   <li>A run creates a {@code @Lazy} bean, whose declared type must have the method, and gets a new instance of a
 *       prototype bean.
 *   <li>{@code @Async} with {@code AdviceMode.ASPECTJ} is refused at start-up.
 * </ul>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface SolocronJob {
    /** The job's name; by default {@code <bean>.<method>}. */
    String name() default "";

    /** A Redis key that each run holds as well, to share with other programs. Copies of this one need none. */
    String key() default "";

    /** How the value of {@link #key} starts. This is not the job's name. */
    String value() default "";

    /** The database of the key; by default the connection's. */
    int db() default -1;

    /** How long the key outlasts its last renewal. */
    String ttl() default "";

    /** The key goes when the run ends, but no sooner than this after it was taken. */
    String hold() default "";

    /** Whether every copy of the application runs each firing. */
    boolean everyNode() default false;

    /** How long a run may last before it is interrupted. */
    String timeout() default "";

    /** How many further attempts follow a failure. */
    int retries() default 0;
}
