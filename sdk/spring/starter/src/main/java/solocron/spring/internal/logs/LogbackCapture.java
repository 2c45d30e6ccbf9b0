package solocron.spring.internal.logs;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggerContextListener;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import org.slf4j.LoggerFactory;
import solocron.spring.SolocronRun;
import solocron.spring.internal.worker.CurrentRun;

/** An appender of the root logger, which puts itself back when Logback is configured anew. */
final class LogbackCapture extends UnsynchronizedAppenderBase<ILoggingEvent> implements LoggerContextListener {
    static void install() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback
                && logback.getLogger(Logger.ROOT_LOGGER_NAME).getAppender(LogCapture.APPENDER_NAME) == null) {
            LogbackCapture capture = new LogbackCapture();
            capture.setName(LogCapture.APPENDER_NAME);
            capture.setContext(logback);
            capture.onReset(logback);
            logback.addListener(capture);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        SolocronRun run = CurrentRun.get();
        if (run != null) {
            Throwable failure = event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null;
            run.println(
                    LogCapture.format(event.getLevel(), event.getLoggerName(), event.getFormattedMessage(), failure));
        }
    }

    @Override
    public boolean isResetResistant() {
        return true;
    }

    @Override
    public void onReset(LoggerContext logback) {
        start();
        logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(this);
    }

    @Override
    public void onStart(LoggerContext logback) {}

    @Override
    public void onStop(LoggerContext logback) {}

    @Override
    public void onLevelChange(Logger logger, Level level) {}
}
