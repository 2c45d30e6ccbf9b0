package solocron.spring.internal.jobs;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keys as in a job file, each with its path through the tables. A number in a path is a place in a list. */
public final class JobKeys {
    private final Map<List<String>, Object> values = new LinkedHashMap<>();

    /** The path has dots between its parts. */
    public JobKeys set(String path, Object value) {
        set(split(path), value);
        return this;
    }

    /** Whether the key, or any within it, is set. */
    public boolean has(String path) {
        List<String> parts = split(path);
        return values.keySet().stream().anyMatch(other -> startsWith(other, parts));
    }

    /** Replaces what was at, above or below that path. */
    void set(List<String> path, Object value) {
        values.keySet().removeIf(other -> startsWith(other, path) || startsWith(path, other));
        values.put(path, value);
    }

    /** The other's keys win, and its {@code false} drops a table, as with a job file's defaults. */
    JobKeys overlaidBy(JobKeys other) {
        JobKeys merged = new JobKeys();
        merged.values.putAll(values);
        other.values.forEach((path, value) -> {
            boolean dropsTable = "false".equals(value)
                    && !merged.values.containsKey(path)
                    && merged.values.keySet().stream().anyMatch(old -> startsWith(old, path));
            merged.set(path, value);
            if (dropsTable) {
                merged.values.remove(path);
            }
        });
        return merged;
    }

    /** Removes a key, and gives its value or null. */
    String take(String path) {
        Object value = values.remove(split(path));
        return value == null ? null : value.toString();
    }

    public Map<String, Object> toTable() {
        return tableOf(values);
    }

    private static Map<String, Object> tableOf(Map<List<String>, Object> values) {
        Map<String, Map<List<String>, Object>> groups = new LinkedHashMap<>();
        values.forEach((path, value) -> groups.computeIfAbsent(path.get(0), first -> new LinkedHashMap<>())
                .put(path.subList(1, path.size()), value));
        Map<String, Object> table = new LinkedHashMap<>();
        groups.forEach((name, group) -> table.put(name, valueOf(group)));
        return table;
    }

    private static Object valueOf(Map<List<String>, Object> group) {
        if (group.containsKey(List.<String>of())) {
            return group.get(List.<String>of());
        }
        Map<String, Object> table = tableOf(group);
        if (!table.keySet().stream().allMatch(name -> name.matches("\\d{1,9}"))) {
            return table;
        }
        return table.keySet().stream()
                .sorted(Comparator.comparingInt(Integer::parseInt))
                .map(table::get)
                .toList();
    }

    private static List<String> split(String path) {
        return List.of(path.split("\\."));
    }

    private static boolean startsWith(List<String> path, List<String> start) {
        return path.size() >= start.size() && path.subList(0, start.size()).equals(start);
    }
}
