package solocron.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static solocron.spring.support.Cluster.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import solocron.spring.internal.worker.StartupException;
import solocron.spring.support.Cluster;

class StartupTest {
    @RegisterExtension
    static final Cluster cluster = new Cluster();

    @EnableScheduling
    static class Reports {
        @Scheduled(cron = "${cron:@yearly}")
        @SolocronJob(timeout = "${timeout:1m}")
        void nightly() {}
    }

    static AbstractThrowableAssert<?, ?> assertRefused(String property) {
        return assertThatThrownBy(() -> cluster.launch(Reports.class, property))
                .rootCause()
                .isInstanceOf(StartupException.class);
    }

    @Test
    void theNodesRefusalNamesTheMethod() {
        assertRefused("cron=0 0 25 * * *").hasMessageContainingAll("Reports.nightly()", "25");
        assertRefused("timeout=soon").hasMessageContainingAll("Reports.nightly()", "timeout");
        assertRefused("solocron.jobs.reports.nightly.colour=red")
                .hasMessageContainingAll("Reports.nightly()", "colour");
    }

    @Test
    void aMissingOrOldNodeSaysWhatToInstall(@TempDir Path folder) throws IOException {
        Path program = folder.resolve("solocron");
        assertRefused("solocron.binary=" + program).hasMessageContainingAll(program.toString(), "Install Solocron");

        Files.writeString(program, "#!/bin/sh\necho usage\necho 'not expected: --worker' >&2\nexit 2\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        assertRefused("solocron.binary=" + program)
                .hasMessageContainingAll("status 2", "not expected: --worker", "Install Solocron 0.2 or later");
    }

    @Test
    void switchedOffItLeavesTheMethodsToSpring() {
        try (ConfigurableApplicationContext application = cluster.launch(Reports.class, "solocron.enabled=false")) {
            assertThat(application.getBeansOfType(Solocron.class)).isEmpty();
            assertThat(application.getBean(ScheduledTaskHolder.class).getScheduledTasks())
                    .hasSize(1);
        }
    }

    @Test
    void healthFollowsTheNodeThroughAStopAndAStart() throws ReflectiveOperationException {
        try (ConfigurableApplicationContext application = cluster.start(Reports.class, "solocron.node-name=web-7")) {
            assertThat(healthOf(application)).startsWith("UP").contains("node=web-7");

            application.stop();
            assertThat(healthOf(application)).startsWith("DOWN").contains("reason=");
            assertThat(ProcessHandle.current().children())
                    .noneMatch(child -> child.info().commandLine().orElse("").contains("--worker"));
            assertThatThrownBy(() -> application.getBean(Solocron.class).trigger("reports.nightly"))
                    .isInstanceOf(SolocronException.class);

            application.start();
            eventually().until(() -> healthOf(application).startsWith("UP"));
            assertThat(cluster.run("reports.nightly").status()).isZero();
        }
    }

    @Test
    void springDataRedisGivesTheUserAndPassword() {
        String password = "k@y/#%41+z !";
        cluster.redis("ACL", "SETUSER", "app", "on", ">" + password, "~*", "&*", "+@all");
        try (ConfigurableApplicationContext application = cluster.start(
                Reports.class, "spring.data.redis.username=app", "spring.data.redis.password=" + password)) {
            assertThat(application.getBean(Solocron.class).isReady()).isTrue();
            assertThat(cluster.redis("CLIENT", "LIST")).contains("user=app");
        }
    }

    @Test
    void editorsFindEveryProperty() throws IOException {
        Path classes = new ClassPathResource("META-INF/spring.factories")
                .getFile()
                .toPath()
                .getParent();
        assertThat(Files.readString(classes.resolve("spring-configuration-metadata.json")))
                .contains("solocron.url", "solocron.node-name", "solocron.scope", "solocron.jobs", "URL of the Redis");
    }

    /** Through the interface that this version's Actuator looks for. */
    private static String healthOf(ConfigurableApplicationContext application) throws ReflectiveOperationException {
        Class<?> type = Class.forName(
                SpringBootVersion.getVersion().startsWith("3.")
                        ? "org.springframework.boot.actuate.health.HealthIndicator"
                        : "org.springframework.boot.health.contributor.HealthIndicator");
        Map<String, ?> indicators = application.getBeansOfType(type);
        assertThat(indicators).containsOnlyKeys("solocronHealthIndicator");
        return type.getMethod("health")
                .invoke(indicators.get("solocronHealthIndicator"))
                .toString();
    }
}
