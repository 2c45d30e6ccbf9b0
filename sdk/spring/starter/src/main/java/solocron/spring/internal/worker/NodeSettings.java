package solocron.spring.internal.worker;

import java.util.List;
import java.util.Map;

/**
 * What a node is started with. Each text may be null.
 *
 * @param arguments options of {@code solocron node}, which reach it through its standard input
 * @param cluster the keys of {@code [cluster]}
 */
public record NodeSettings(
        String binary,
        List<String> arguments,
        String password,
        String sentinelPassword,
        String application,
        Map<String, Object> cluster) {
    Message hello() {
        return Message.of("hello")
                .with("protocol", 1)
                .with("pid", ProcessHandle.current().pid())
                .with("arguments", arguments)
                .with("password", password)
                .with("sentinel_password", sentinelPassword)
                .with("application", application)
                .with("cluster", cluster.isEmpty() ? null : cluster);
    }

    /** Leaves out the passwords, and the URL that may hold one. */
    @Override
    public String toString() {
        return "NodeSettings";
    }
}
