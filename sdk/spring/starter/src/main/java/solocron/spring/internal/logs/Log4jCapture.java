package solocron.spring.internal.logs;

import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;
import solocron.spring.SolocronRun;
import solocron.spring.internal.worker.CurrentRun;

/** An appender of the root logger, which is put back when Log4j 2 is configured anew. */
final class Log4jCapture extends AbstractAppender {
    private Log4jCapture() {
        super(LogCapture.APPENDER_NAME, null, null, true, Property.EMPTY_ARRAY);
    }

    static void install() {
        if (LogManager.getContext(false) instanceof LoggerContext log4j) {
            install(log4j);
        }
    }

    static void install(LoggerContext log4j) {
        if (attach(log4j)) {
            log4j.addPropertyChangeListener(change -> attach(log4j));
        }
    }

    private static boolean attach(LoggerContext log4j) {
        LoggerConfig root = log4j.getConfiguration().getRootLogger();
        if (root.getAppenders().containsKey(LogCapture.APPENDER_NAME)) {
            return false;
        }
        Log4jCapture capture = new Log4jCapture();
        capture.start();
        root.addAppender(capture, null, null);
        return true;
    }

    @Override
    public void append(LogEvent event) {
        SolocronRun run = CurrentRun.get();
        if (run != null) {
            run.println(LogCapture.format(
                    event.getLevel(),
                    event.getLoggerName(),
                    event.getMessage().getFormattedMessage(),
                    event.getThrown()));
        }
    }
}
