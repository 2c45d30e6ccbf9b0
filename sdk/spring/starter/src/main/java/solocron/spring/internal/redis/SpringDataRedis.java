package solocron.spring.internal.redis;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import solocron.spring.internal.worker.StartupException;

/** Reads {@code spring.data.redis.*} by name, since its class differs between Boot 3 and 4, and may be absent. */
record SpringDataRedis(Binder binder) {
    RedisAddress address() {
        URI url = get("url") == null ? null : parse(get("url"));
        String servers = servers(url);
        if (servers == null) {
            return new RedisAddress(null, null, null, false);
        }
        String user = get("username");
        String password = get("password");
        int at = url == null ? -1 : url.getAuthority().lastIndexOf('@');
        if (at >= 0) {
            String given = url.getAuthority().substring(0, at);
            // To Spring a lone word is a password, and to the node a user.
            int colon = given.indexOf(':');
            user = colon > 0 ? given.substring(0, colon) : null;
            password = given.substring(colon + 1);
        }
        String master = get("sentinel.master");
        String scheme = (usesTls(url) ? "rediss" : "redis") + (master == null ? "" : "+sentinel");
        String login = user == null ? "" : encode(user) + "@";
        String service = master == null ? "" : "/" + encode(master);
        return new RedisAddress(
                scheme + "://" + login + servers + service + "/" + database(url),
                password,
                get("sentinel.password"),
                true);
    }

    /** Null if nothing is set. Spring then uses localhost, where each copy would be a cluster of its own. */
    private String servers(URI url) {
        if (get("sentinel.master") != null) {
            return String.join(",", list("sentinel.nodes"));
        }
        if (!list("cluster.nodes").isEmpty()) {
            return list("cluster.nodes").get(0);
        }
        if (url != null) {
            return url.getRawAuthority().replaceFirst(".*@", "");
        }
        if (get("host") == null && get("port") == null) {
            return null;
        }
        return RedisAddress.bracketed(getOr("host", "localhost")) + ":" + getOr("port", "6379");
    }

    private String database(URI url) {
        if (get("sentinel.master") == null && !list("cluster.nodes").isEmpty()) {
            return "0";
        }
        return url != null && url.getPath().length() > 1 ? url.getPath().substring(1) : getOr("database", "0");
    }

    private boolean usesTls(URI url) {
        boolean hasBundle = get("ssl.bundle") != null;
        if (hasBundle && listOf("solocron.arguments").stream().noneMatch(word -> word.startsWith("--tls-"))) {
            throw new StartupException(
                    "Solocron's node cannot read the SSL bundle that spring.data.redis.ssl.bundle names.",
                    "Give it PEM files, as in solocron.arguments=--tls-ca=/etc/redis/ca.pem, or set solocron.url.");
        }
        String enabled = getOr("ssl.enabled", getOr("ssl", String.valueOf(hasBundle)));
        return Boolean.parseBoolean(enabled) || (url != null && "rediss".equals(url.getScheme()));
    }

    private static URI parse(String text) {
        try {
            URI url = new URI(text);
            if (url.getRawAuthority() != null && List.of("redis", "rediss").contains(String.valueOf(url.getScheme()))) {
                return url;
            }
        } catch (URISyntaxException malformed) {
            // Its message would repeat the password.
        }
        throw new StartupException(
                "spring.data.redis.url is no redis:// or rediss:// URL.", "Correct it, or set solocron.url.");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private String get(String name) {
        return RedisAddress.text(binder, "spring.data.redis." + name);
    }

    private String getOr(String name, String otherwise) {
        return Objects.requireNonNullElse(get(name), otherwise);
    }

    private List<String> list(String name) {
        return listOf("spring.data.redis." + name);
    }

    private List<String> listOf(String name) {
        return binder.bind(name, Bindable.listOf(String.class)).orElse(List.of());
    }
}
