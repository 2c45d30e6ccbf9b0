package solocron.example;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import solocron.spring.SolocronJob;
import solocron.spring.SolocronRun;

/** The "lock and delete" recipe: the key is the task's own name and, with no {@code hold}, goes when the run ends. */
@Component
public class OrderSync {
    private static final Logger log = LoggerFactory.getLogger(OrderSync.class);
    private static final int PAGES = 5;

    @Scheduled(cron = "0/15 * * * * ?")
    @SolocronJob(name = "sync-orders", key = "sync-orders", timeout = "1m")
    public void syncOrders() throws InterruptedException {
        for (int page = 1; page <= PAGES; page++) {
            // This stands for the work. A cancel or the timeout interrupts it.
            Thread.sleep(1000);
            SolocronRun.current().progress(page, PAGES, "pages of orders");
        }
        log.info("synced {} pages of orders", PAGES);
    }
}
