package subject;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import solocron.spring.SolocronJob;
import solocron.spring.SolocronRun;

@Component
class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    @Scheduled(fixedRate = 250)
    @SolocronJob(name = "tick")
    void tick() {
        witnessed(() -> {});
    }

    @SolocronJob(name = "report")
    void report(SolocronRun run) {
        witnessed(() -> {
            LOG.info("report: {}", run.params().get("text"));
            run.progress(3, 10, "uploading");
        });
    }

    @SolocronJob(name = "fail")
    void fail() {
        witnessed(() -> {
            throw new IllegalStateException("out of paper");
        });
    }

    @SolocronJob(name = "hold")
    void hold(SolocronRun run) {
        witnessed(() -> awaitGate(run, true));
    }

    @SolocronJob(name = "hurried", timeout = "300ms")
    void hurried(SolocronRun run) {
        hold(run);
    }

    @SolocronJob(name = "brief")
    void brief(SolocronRun run) {
        hold(run);
    }

    @SolocronJob(name = "stubborn")
    void stubborn(SolocronRun run) {
        witnessed(() -> awaitGate(run, false));
    }

    private static void awaitGate(SolocronRun run, boolean obeys) {
        LOG.info("before the gate");
        Path gate = Path.of(System.getenv("SUBJECT_GATES"), run.params().get("gate"));
        while (!Files.exists(gate)) {
            try {
                Thread.sleep(10);
            } catch (InterruptedException stop) {
                Events.write("stopping", Map.of("job", run.job(), "run", run.id()));
                if (obeys) {
                    return;
                }
            }
        }
        LOG.info("after the gate");
    }

    private static void witnessed(Runnable body) {
        SolocronRun run = SolocronRun.current();
        Map<String, Object> names = Map.of("job", run.job(), "run", run.id());
        Map<String, Object> facts = new HashMap<>(names);
        facts.put("cause", run.cause());
        facts.put("scheduled_at", run.scheduledAt().toEpochMilli());
        facts.put("attempt", run.attempt());
        facts.put("fencing_token", run.fencingToken());
        facts.put("shard", run.shard());
        facts.put("shards", run.shards());
        facts.put("params", run.params());
        facts.put("key", run.key().orElse(null));
        Events.write("start", facts);
        try {
            body.run();
        } finally {
            Events.write("end", names);
        }
    }
}
