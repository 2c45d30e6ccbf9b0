package solocron.spring.internal.logs;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.springframework.util.ClassUtils;

/** Copies what a run's thread logs into the run's output. */
public final class LogCapture {
    static final String APPENDER_NAME = "solocron";

    private LogCapture() {}

    /** Logging belongs to the JVM, so one appender serves all application contexts, and a second call adds none. */
    public static synchronized void install() {
        ClassLoader loader = LogCapture.class.getClassLoader();
        if (ClassUtils.isPresent("ch.qos.logback.classic.LoggerContext", loader)) {
            LogbackCapture.install();
        }
        if (ClassUtils.isPresent("org.apache.logging.log4j.core.LoggerContext", loader)) {
            Log4jCapture.install();
        }
    }

    /** The failure may be null. */
    static String format(Object level, String logger, String message, Throwable failure) {
        String line = level + " " + logger.substring(logger.lastIndexOf('.') + 1) + ": " + message;
        if (failure == null) {
            return line;
        }
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return line + '\n' + trace.toString().stripTrailing();
    }
}
