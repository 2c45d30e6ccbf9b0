package solocron.spring.internal.jobs;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.core.env.Environment;
import solocron.spring.internal.worker.OfferedJob;
import solocron.spring.internal.worker.StartupException;
import solocron.spring.internal.worker.Work;

/** Applies the properties to declared jobs. A job has one schedule, so each further one becomes a job of its own. */
public final class Offers {
    private final Map<String, JobKeys> properties;
    private final List<OfferedJob> offered = new ArrayList<>();

    private Offers(Map<String, JobKeys> properties) {
        this.properties = properties;
    }

    public static List<OfferedJob> of(List<DeclaredJob> jobs, Environment environment) {
        Offers offers = new Offers(KeyProperties.ofJobs(environment, namesOf(jobs)));
        for (DeclaredJob job : jobs) {
            try {
                offers.add(job);
            } catch (IllegalArgumentException fault) {
                throw StartupException.inJob(job.origin(), fault.getMessage());
            }
        }
        return offers.offered;
    }

    private static List<String> namesOf(List<DeclaredJob> jobs) {
        Map<String, String> origins = new LinkedHashMap<>();
        for (DeclaredJob job : jobs) {
            for (int index = 0; index < job.schedules().size(); index++) {
                String other = origins.put(nameOf(job, index), job.origin());
                if (other != null) {
                    throw StartupException.inJob(
                            job.origin(), "its name, " + nameOf(job, index) + ", is also that of " + other);
                }
            }
        }
        return List.copyOf(origins.keySet());
    }

    private static String nameOf(DeclaredJob job, int index) {
        return index == 0 ? job.name() : job.name() + "-" + (index + 1);
    }

    private void add(DeclaredJob job) {
        JobKeys common = job.keys().overlaidBy(propertiesOf(job.name()));
        String replacement = common.take("schedule");
        List<Schedule> schedules = replacement == null
                ? job.schedules()
                : List.of(job.schedules().get(0).replacedBy(replacement));
        for (int index = 0; index < schedules.size(); index++) {
            JobKeys keys = common.overlaidBy(index == 0 ? new JobKeys() : propertiesOf(nameOf(job, index)));
            String own = keys.take("schedule");
            Schedule schedule =
                    own == null ? schedules.get(index) : schedules.get(index).replacedBy(own);
            if (!schedule.isDisabled()) {
                Work work = job.work().apply(keys);
                if (schedules.size() > 1) {
                    keepApart(keys, job.name());
                }
                offered.add(new OfferedJob(
                        nameOf(job, index), job.origin(), tableOf(keys, schedule), schedule.initialDelay(), work));
            }
        }
    }

    private JobKeys propertiesOf(String name) {
        return properties.getOrDefault(name, new JobKeys());
    }

    /** Keeps the jobs of one method from overlapping, unless its keys say how it may run beside itself. */
    private static void keepApart(JobKeys keys, String name) {
        Map<String, Object> table = keys.toTable();
        if (keys.has("lock")) {
            if (!keys.has("lock.key")) {
                keys.set("lock.key", name);
            }
        } else if (!keys.has("group")
                && !keys.has("shards")
                && !"all".equals(table.get("run_on"))
                && !"allow".equals(table.get("overlap"))) {
            keys.set("group.name", name);
        }
    }

    private static Map<String, Object> tableOf(JobKeys keys, Schedule schedule) {
        Map<String, Object> table = keys.toTable();
        schedule.keys().forEach(table::putIfAbsent);
        if (schedule.expression() != null) {
            table.put("schedule", schedule.expression());
        }
        if (schedule.dependsOnZone() || keys.has("exclude")) {
            table.computeIfAbsent(
                    "zone", key -> Zones.nameOf(Objects.requireNonNullElseGet(schedule.zone(), ZoneId::systemDefault)));
        }
        return table;
    }
}
