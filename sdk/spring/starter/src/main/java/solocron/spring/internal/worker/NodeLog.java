package solocron.spring.internal.worker;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Passes the node's standard error on to the application's log. */
final class NodeLog {
    private static final Log LOG = LogFactory.getLog("solocron.node");
    private static final Set<String> SHOWN_OTHERWISE = Set.of("time", "level", "message");

    private static final int KEPT_LINES = 5;

    private final Deque<String> plainLines = new ArrayDeque<>();

    void relay(String line) {
        Message.parse(line).ifPresentOrElse(NodeLog::relayEntry, () -> relayPlain(line));
    }

    /** The last lines that were no log entries, each after a line break. They are a loader's, or an old release's. */
    synchronized String lastWords() {
        return plainLines.stream().map(line -> "\n  " + line).collect(Collectors.joining());
    }

    private synchronized void relayPlain(String line) {
        LOG.warn(line);
        if (plainLines.size() == KEPT_LINES) {
            plainLines.removeFirst();
        }
        plainLines.add(line);
    }

    private static void relayEntry(Message entry) {
        StringJoiner text = new StringJoiner(" ").add(entry.text("message"));
        entry.fields().forEach((name, value) -> {
            if (!SHOWN_OTHERWISE.contains(name)) {
                text.add(name + "=" + value);
            }
        });
        switch (String.valueOf(entry.text("level"))) {
            case "debug" -> LOG.debug(text);
            case "info" -> LOG.info(text);
            case "warning" -> LOG.warn(text);
            default -> LOG.error(text);
        }
    }
}
