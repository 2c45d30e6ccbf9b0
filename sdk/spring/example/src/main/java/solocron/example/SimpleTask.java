package solocron.example;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import solocron.spring.SolocronJob;
import solocron.spring.SolocronRun;

/**
 * The "lock and expire" recipe: each key stays until a second before the next firing. The keys keep out programs that
 * still follow the recipe. Copies of this application need none.
 */
@Component
public class SimpleTask {
    private static final Logger log = LoggerFactory.getLogger(SimpleTask.class);

    @Scheduled(cron = "0/10 * * * * ?")
    @SolocronJob(key = "simpleTask:methodOne", db = 2, ttl = "9s", hold = "9s")
    public void methodOne() {
        log.info("methodOne ran");
    }

    @Scheduled(cron = "0/20 * * * * ?")
    @SolocronJob(key = "simpleTask:methodTwo", db = 2, ttl = "19s", hold = "19s")
    public void methodTwo() {
        log.info(
                "methodTwo ran with the fencing token {}", SolocronRun.current().fencingToken());
    }
}
