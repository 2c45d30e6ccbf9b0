package solocron.redisson;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A redis-server of the test's own, and the command line pointed at it. */
final class PrivateRedis {
    record Result(int status, String output) {}

    private final Path folder;
    private final int port;
    private final Process server;

    PrivateRedis(Path folder) throws IOException {
        this.folder = folder;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        server = new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
                .directory(folder.toFile())
                .start();
        BufferedReader log = server.inputReader();
        if (log.lines().noneMatch(line -> line.contains("Ready to accept"))) {
            throw new IOException("redis-server did not start on port " + port);
        }
    }

    String url() {
        return "redis://127.0.0.1:" + port;
    }

    Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, System.getenv().getOrDefault("SOLOCRON_BINARY", "solocron"));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("SOLOCRON_"));
        builder.environment().put("SOLOCRON_REDIS_URL", url());
        builder.environment().put("XDG_CONFIG_HOME", folder.toString());
        return builder.start();
    }

    Result solocron(String... arguments) throws IOException, InterruptedException {
        Process process = start(arguments);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), output);
    }

    void stop() {
        server.destroyForcibly().onExit().join();
    }
}
