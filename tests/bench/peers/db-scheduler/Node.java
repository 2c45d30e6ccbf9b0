package solocron.bench;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** db-scheduler's node in the `load` benchmark. Its arguments are PostgreSQL's port and the number of threads. */
public final class Node {
    private static final Duration POLLING_INTERVAL = Duration.ofMillis(10);
    private static final Duration WRITING_INTERVAL = Duration.ofMillis(200);

    // In multiples of the threads: it fetches more when so few executions are left, and holds at most so many.
    private static final double LOWER_LIMIT = 2;
    private static final double UPPER_LIMIT = 6;

    /** The times of the cron expression `* * * * * *`, without the cost of evaluating one. */
    private static final class EverySecond implements Schedule {
        @Override
        public Instant getNextExecutionTime(ExecutionComplete last) {
            return last.getTimeDone().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        }

        @Override
        public boolean isDeterministic() {
            return true;
        }
    }

    private Node() {}

    public static void main(String[] arguments) throws InterruptedException {
        Task<Void> task = Tasks.recurring("note", new EverySecond())
                .execute((instance, context) ->
                        Starts.note(Integer.parseInt(instance.getId()), context.getExecution().executionTime));
        Scheduler.create(pool(arguments[0]), task)
                .schedulerName(new SchedulerName.Fixed(
                        "node-" + ProcessHandle.current().pid()))
                .threads(Integer.parseInt(arguments[1]))
                .pollUsingLockAndFetch(LOWER_LIMIT, UPPER_LIMIT)
                .pollingInterval(POLLING_INTERVAL)
                .build()
                .start();
        Starts.write();
        System.out.println("benchmark is up");
        while (true) {
            Thread.sleep(WRITING_INTERVAL.toMillis());
            Starts.write();
        }
    }

    /** It has HikariCP's default of ten connections, as in db-scheduler's own benchmark. */
    private static HikariDataSource pool(String port) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres");
        pool.setUsername(System.getenv("PGUSER"));
        pool.setPassword(System.getenv("PGPASSWORD"));
        return pool;
    }
}
