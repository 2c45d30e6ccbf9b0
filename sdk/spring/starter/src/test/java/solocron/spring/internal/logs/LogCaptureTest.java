package solocron.spring.internal.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.DefaultConfiguration;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import solocron.spring.internal.worker.RunOutput;

class LogCaptureTest {
    @Test
    void logbackIsCapturedOnceAlsoAfterANewConfiguration() {
        LogCapture.install();
        LogCapture.install();
        ((ch.qos.logback.classic.LoggerContext) LoggerFactory.getILoggerFactory()).reset();
        List<String> lines =
                RunOutput.of(() -> LoggerFactory.getLogger("shop.Orders").error("{} orders", 12));
        assertThat(lines).containsExactly("ERROR Orders: 12 orders");
    }

    @Test
    void log4jIsCapturedOnceAlsoAfterANewConfiguration() {
        try (LoggerContext log4j = new LoggerContext("test")) {
            log4j.start(new DefaultConfiguration());
            Log4jCapture.install(log4j);
            Log4jCapture.install(log4j);
            Runnable log = () -> log4j.getLogger("shop.Orders").error("{} orders", 12);
            assertThat(RunOutput.of(log)).containsExactly("ERROR Orders: 12 orders");
            log4j.reconfigure(new DefaultConfiguration());
            assertThat(RunOutput.of(log)).containsExactly("ERROR Orders: 12 orders");
        }
    }
}
