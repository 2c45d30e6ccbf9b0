package solocron.spring.internal.redis;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * The node's Redis: {@code solocron.url}, or else {@code spring.data.redis.*}. Each text may be null.
 *
 * @param url null leaves it to the node's environment and config.toml
 * @param isSpringData whether it is the application's own Redis
 */
public record RedisAddress(String url, String password, String sentinelPassword, boolean isSpringData) {
    public static RedisAddress of(Environment environment) {
        Binder binder = Binder.get(environment);
        String url = text(binder, "solocron.url");
        String password = text(binder, "solocron.password");
        if (url != null) {
            return new RedisAddress(url, password, null, false);
        }
        RedisAddress found = new SpringDataRedis(binder).address();
        return password == null
                ? found
                : new RedisAddress(found.url, password, found.sentinelPassword, found.isSpringData);
    }

    /** Whether the URL names just this server. */
    public boolean isAt(String host, int port) {
        String server = url == null ? "" : url.replaceFirst("^rediss?://([^/]*@)?([^/]*).*", "$2");
        return server.equalsIgnoreCase(bracketed(host) + ":" + port)
                || (port == 6379 && server.equalsIgnoreCase(bracketed(host)));
    }

    /** Leaves out the passwords, and the URL that may hold one. */
    @Override
    public String toString() {
        return "RedisAddress";
    }

    static String text(Binder binder, String name) {
        String value = binder.bind(name, String.class).orElse(null);
        return StringUtils.hasLength(value) ? value : null;
    }

    static String bracketed(String host) {
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }
}
