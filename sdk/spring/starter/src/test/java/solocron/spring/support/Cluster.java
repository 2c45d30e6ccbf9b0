package solocron.spring.support;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import solocron.spring.Solocron;
import solocron.spring.SolocronAutoConfiguration;

/** A test class's own Redis, the applications on it, and the command line to look at them. */
public final class Cluster implements AfterAllCallback {
    public record Result(int status, String text) {}

    /** Not all of Boot's, since that of Redis would point at a default port. */
    @ImportAutoConfiguration({SolocronAutoConfiguration.class, AopAutoConfiguration.class})
    static class Base {}

    private final String binary = Objects.requireNonNullElse(System.getenv("SOLOCRON_BINARY"), "solocron");
    private final List<ConfigurableApplicationContext> applications = new ArrayList<>();
    private final Process server;
    private final int port;

    public Cluster() {
        try {
            port = freePort();
            server = new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
        eventually().until(() -> redis("PING").equals("PONG"));
    }

    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(25));
    }

    public int port() {
        return port;
    }

    public String url() {
        return "redis://127.0.0.1:" + port;
    }

    /** Starts an application, and waits until it takes runs. */
    public ConfigurableApplicationContext start(Class<?> source, String... properties) {
        ConfigurableApplicationContext application = launch(source, properties);
        eventually().until(application.getBean(Solocron.class)::isReady);
        return application;
    }

    public ConfigurableApplicationContext launch(Class<?> source, String... properties) {
        ConfigurableApplicationContext application = new SpringApplicationBuilder(source, Base.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + port)
                .properties("solocron.namespace=test", "spring.lifecycle.timeout-per-shutdown-phase=1s")
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
        applications.add(application);
        return application;
    }

    public Result solocron(String... arguments) {
        return solocronIn("test", arguments);
    }

    public Result solocronIn(String namespace, String... arguments) {
        return execute(
                Stream.of(List.of(binary), List.of(arguments), List.of("--redis", url(), "--namespace", namespace)));
    }

    /** Runs a job to its end, and gives its output. */
    public Result run(String job) {
        return solocron("trigger", job, "--wait");
    }

    /** Whether a run of the job has that outcome. */
    public boolean has(String job, String outcome) {
        return solocron("runs", job, "--outcome", outcome, "--json").text().contains("\"outcome\"");
    }

    public void awaitOutcome(String job, String outcome) {
        eventually().alias(job + " " + outcome).until(() -> has(job, outcome));
    }

    public String redis(String... arguments) {
        return execute(Stream.of(List.of("redis-cli", "-h", "127.0.0.1", "-p", "" + port), List.of(arguments)))
                .text()
                .strip();
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        applications.forEach(ConfigurableApplicationContext::close);
        server.destroy();
        server.waitFor();
    }

    private static Result execute(Stream<List<String>> words) {
        try {
            Process process = new ProcessBuilder(words.flatMap(List::stream).toList())
                    .redirectErrorStream(true)
                    .start();
            String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(process.onExit().join().exitValue(), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
