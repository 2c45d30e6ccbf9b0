package solocron.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Import;
import solocron.spring.internal.boot.NodeConfiguration;

/** Runs the application's jobs on a Solocron node, and provides the {@link Solocron} bean. */
@AutoConfiguration
@ConditionalOnProperty(name = "solocron.enabled", matchIfMissing = true)
@Import(NodeConfiguration.class)
public final class SolocronAutoConfiguration {}
