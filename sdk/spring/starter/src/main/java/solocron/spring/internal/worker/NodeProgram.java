package solocron.spring.internal.worker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.springframework.util.StringUtils;

/** The {@code solocron} program: the one that is named, or else the carried one, or else the one on the PATH. */
record NodeProgram(String named) {
    /** It looks anew each time, which restores a carried node that a cleaner of temporary files has removed. */
    Process start() throws IOException {
        try {
            String path = StringUtils.hasText(named)
                    ? named
                    : CarriedNode.find().map(Path::toString).orElse("solocron");
            return new ProcessBuilder(path, "node", "--worker").start();
        } catch (UncheckedIOException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    StartupException unusable(String why) {
        return new StartupException(
                "Solocron's node" + (StringUtils.hasText(named) ? ", " + named + "," : "") + " did not start: " + why,
                "Install Solocron 0.2 or later: add the solocron-node jar to the application, or put the program"
                        + " solocron on the PATH, or name it in SOLOCRON_BINARY or solocron.binary.");
    }
}
