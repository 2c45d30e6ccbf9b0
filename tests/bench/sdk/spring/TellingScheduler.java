package solocron.bench;

import java.time.Instant;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring's usual scheduler, which also tells a method when it was due. */
@SuppressWarnings("serial")
class TellingScheduler extends ThreadPoolTaskScheduler {
    private static final ThreadLocal<Instant> SCHEDULED_AT = new ThreadLocal<>();

    static Instant scheduledAt() {
        return SCHEDULED_AT.get();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        AtomicReference<Instant> next = new AtomicReference<>();
        Runnable told = () -> {
            SCHEDULED_AT.set(next.get());
            task.run();
        };
        return super.schedule(told, context -> {
            next.set(trigger.nextExecution(context));
            return next.get();
        });
    }
}
