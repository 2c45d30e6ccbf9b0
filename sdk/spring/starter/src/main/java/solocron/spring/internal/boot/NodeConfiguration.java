package solocron.spring.internal.boot;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import solocron.spring.internal.boot.SolocronProperties.Scope;
import solocron.spring.internal.jobs.DeclaredJob;
import solocron.spring.internal.jobs.KeyProperties;
import solocron.spring.internal.jobs.Offers;
import solocron.spring.internal.methods.SchedulingTakeover;
import solocron.spring.internal.quartz.QuartzJobs;
import solocron.spring.internal.redis.RedisAddress;
import solocron.spring.internal.worker.NodeSettings;

/** The starter's beans. It is imported, and no component, so that no scan finds it while the starter is off. */
@EnableConfigurationProperties(SolocronProperties.class)
@Import({Boot3Health.class, Boot4Health.class})
public class NodeConfiguration {
    @Bean
    static SchedulingTakeover solocronSchedulingTakeover(Environment environment) {
        // The properties' bean does not exist yet.
        Scope scope =
                Binder.get(environment).bind("solocron.scope", Scope.class).orElse(Scope.ANNOTATED);
        return new SchedulingTakeover(scope == Scope.ALL);
    }

    @Bean
    NodeLifecycle solocronNode(
            SolocronProperties properties,
            Environment environment,
            SchedulingTakeover takeover,
            ConfigurableListableBeanFactory beans) {
        Duration grace = Binder.get(environment)
                .bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                .orElse(Duration.ofSeconds(30));
        return new NodeLifecycle(
                settingsOf(properties, environment), () -> Offers.of(jobsOf(takeover, beans), environment), grace);
    }

    private static List<DeclaredJob> jobsOf(SchedulingTakeover takeover, ConfigurableListableBeanFactory beans) {
        List<DeclaredJob> jobs = new ArrayList<>(takeover.jobs());
        if (ClassUtils.isPresent("org.quartz.Job", NodeConfiguration.class.getClassLoader())) {
            jobs.addAll(QuartzJobs.of(beans));
        }
        return jobs;
    }

    private static NodeSettings settingsOf(SolocronProperties properties, Environment environment) {
        RedisAddress redis = RedisAddress.of(environment);
        List<String> arguments = new ArrayList<>();
        addOption(arguments, "--redis", redis.url());
        addOption(arguments, "--namespace", properties.getNamespace());
        addOption(arguments, "--name", properties.getNodeName());
        arguments.addAll(properties.getArguments());
        String application = environment.getProperty("spring.application.name");
        return new NodeSettings(
                properties.getBinary(),
                arguments,
                redis.password(),
                redis.sentinelPassword(),
                StringUtils.hasText(application) ? DeclaredJob.toName(application) : null,
                KeyProperties.ofCluster(environment).toTable());
    }

    private static void addOption(List<String> arguments, String option, String value) {
        if (StringUtils.hasText(value)) {
            arguments.add(option);
            arguments.add(value);
        }
    }
}
