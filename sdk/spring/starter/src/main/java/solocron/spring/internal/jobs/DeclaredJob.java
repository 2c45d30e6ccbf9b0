package solocron.spring.internal.jobs;

import java.util.List;
import java.util.function.Function;
import solocron.spring.internal.worker.Work;

/**
 * A job as the application's code has it, before its properties apply.
 *
 * @param origin the method or class that an error should name
 * @param schedules at least one
 * @param work gives the work, once the keys are known
 */
public record DeclaredJob(
        String name, String origin, List<Schedule> schedules, JobKeys keys, Function<JobKeys, Work> work) {
    /** Replaces what the name of a job or a node cannot have. */
    public static String toName(String text) {
        return text.replaceAll("[^\\p{L}\\p{Nd}_.:-]", "_");
    }
}
