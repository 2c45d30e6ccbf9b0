package solocron.spring;

import java.util.List;
import java.util.Objects;
import org.quartz.JobDetail;
import org.quartz.Trigger;

/**
 * A bean of this type has Solocron run a Quartz job, with no Quartz scheduler. The job's name is that of the detail's
 * key, after its group unless that is the default one. With no trigger, it runs when Solocron is asked to.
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
