package solocron.spring.internal.boot;

import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import solocron.spring.internal.worker.NodeStatus;

/** Actuator's health types are in another package in each of Boot 3 and 4. */
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnProperty(name = "management.health.solocron.enabled", matchIfMissing = true)
class Boot3Health {
    @Bean
    HealthIndicator solocronHealthIndicator(NodeLifecycle node) {
        return () -> {
            NodeStatus status = node.status();
            return (status.whyNotReady() == null ? Health.up() : Health.down())
                    .withDetails(status.details())
                    .build();
        };
    }
}
