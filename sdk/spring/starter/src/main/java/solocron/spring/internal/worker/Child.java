package solocron.spring.internal.worker;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One node process, and the threads that read it. */
final class Child {
    private static final Log LOG = LogFactory.getLog(Child.class);
    private static final long LAST_LINES_MS = 1000;

    private final NodeLog log = new NodeLog();
    private final Process process;
    private final Thread reader;
    private final Thread logReader;

    /** The reading thread runs {@code greet} first, since writing blocks if the program does not read. */
    Child(Process process, Consumer<Child> greet, Consumer<Message> receive) {
        this.process = process;
        logReader = Threads.daemon(
                "solocron-node-log", () -> eachLine(process.errorReader(StandardCharsets.UTF_8), log::relay));
        reader = Threads.daemon("solocron-node", () -> {
            greet.accept(this);
            eachLine(process.inputReader(StandardCharsets.UTF_8), line -> Message.parse(line)
                    .ifPresent(receive));
        });
    }

    void startReading() {
        logReader.start();
        reader.start();
    }

    /** False if the node has gone. */
    boolean write(byte[] line) {
        try {
            process.getOutputStream().write(line);
            process.getOutputStream().flush();
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    boolean exitsWithin(long milliseconds) throws InterruptedException {
        return process.waitFor(milliseconds, TimeUnit.MILLISECONDS);
    }

    /** Unlike {@link Process#destroyForcibly}, this leaves what the node has sent to be read. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    /** Once it has exited: waits until its last lines are read, and gives its exit status. */
    int finish() throws InterruptedException {
        reader.join(LAST_LINES_MS);
        logReader.join(LAST_LINES_MS);
        return process.exitValue();
    }

    String lastWords() {
        return log.lastWords();
    }

    private static void eachLine(BufferedReader lines, Consumer<String> take) {
        try (lines) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                try {
                    take.accept(line);
                } catch (RuntimeException failure) {
                    LOG.error("A line from Solocron's node could not be handled", failure);
                }
            }
        } catch (IOException failure) {
            LOG.debug("The pipe from Solocron's node has closed", failure);
        }
    }
}
