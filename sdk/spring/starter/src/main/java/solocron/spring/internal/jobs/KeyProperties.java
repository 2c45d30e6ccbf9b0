package solocron.spring.internal.jobs;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import solocron.spring.internal.worker.StartupException;

/**
 * Reads {@code solocron.jobs.*} and {@code solocron.cluster.*}. Boot's binder cannot, since a job's name may have dots.
 * Names are relaxed as Boot's are: letter case and punctuation do not count.
 */
public final class KeyProperties {
    /** The keys whose spelling a relaxed name does not tell. The node judges all others as they come. */
    private static final Map<String, String> KEYS_OF_SEVERAL_WORDS = Stream.of(
                    "catch_up",
                    "keep_runs",
                    "kill_after",
                    "max_late",
                    "on_lease_lost",
                    "overdue_after",
                    "rerun_lost",
                    "retry_delay",
                    "run_on",
                    "same_node",
                    "slow_after")
            .collect(Collectors.toMap(KeyProperties::relaxed, key -> key));

    private KeyProperties() {}

    public static JobKeys ofCluster(Environment environment) {
        JobKeys keys = new JobKeys();
        eachProperty(environment, "solocron.cluster", keys::set);
        return keys;
    }

    /** The keys of each job that has any. */
    static Map<String, JobKeys> ofJobs(Environment environment, Collection<String> names) {
        Map<String, List<String>> byRelaxedName = names.stream().collect(Collectors.groupingBy(KeyProperties::relaxed));
        Map<String, JobKeys> keys = new HashMap<>();
        eachProperty(environment, "solocron.jobs", (path, value) -> {
            for (int length = path.size() - 1; length > 0; length--) {
                List<String> jobs = byRelaxedName.get(relaxed(String.join("", path.subList(0, length))));
                if (jobs != null) {
                    keys.computeIfAbsent(onlyOne(jobs, path), job -> new JobKeys())
                            .set(spelled(path.subList(length, path.size())), value);
                    return;
                }
            }
            throw new StartupException(
                    "The property " + describe(path) + " is no key of a job that this application has.",
                    "Write solocron.jobs.<name>.<key>. The jobs are " + names + ".");
        });
        return keys;
    }

    private static String onlyOne(List<String> jobs, List<String> path) {
        if (jobs.size() > 1) {
            throw new StartupException(
                    "The property " + describe(path) + " could mean any of the jobs " + jobs + ".",
                    "Give them names that differ in more than letter case and punctuation.");
        }
        return jobs.get(0);
    }

    /** The property that takes precedence comes last. */
    private static void eachProperty(Environment environment, String prefix, BiConsumer<List<String>, String> take) {
        ConfigurationPropertyName root = ConfigurationPropertyName.of(prefix);
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        ConfigurationPropertySources.get(environment).forEach(source -> sources.add(0, source));
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.stream().filter(root::isAncestorOf).forEach(name -> {
                    var property = source.getConfigurationProperty(name);
                    if (property != null) {
                        take.accept(
                                pathBelow(root, name),
                                environment.resolvePlaceholders(
                                        property.getValue().toString()));
                    }
                });
            }
        }
    }

    private static List<String> pathBelow(ConfigurationPropertyName root, ConfigurationPropertyName name) {
        return IntStream.range(root.getNumberOfElements(), name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.ORIGINAL))
                .toList();
    }

    /** An environment variable has each word of a key as a part of the path. */
    private static List<String> spelled(List<String> path) {
        String key = KEYS_OF_SEVERAL_WORDS.get(relaxed(String.join("", path)));
        return key == null ? path : List.of(key);
    }

    private static String relaxed(String name) {
        return name.replaceAll("[^\\p{L}\\p{Nd}]", "").toLowerCase(Locale.ROOT);
    }

    private static String describe(List<String> path) {
        return "solocron.jobs." + String.join(".", path);
    }
}
