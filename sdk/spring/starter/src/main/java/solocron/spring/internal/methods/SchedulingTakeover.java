package solocron.spring.internal.methods;

import java.lang.reflect.Method;
import java.util.List;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import solocron.spring.internal.jobs.DeclaredJob;
import solocron.spring.internal.worker.StartupException;

/** Takes methods from Spring's scheduler before it sees them, so that it cannot fire one even once. */
public final class SchedulingTakeover implements BeanFactoryPostProcessor {
    /** How its bean's name starts differs between Spring 6 and 7. */
    private static final String SPRINGS_PROCESSOR = ".internalScheduledAnnotationProcessor";

    private final boolean takesAll;
    private ConfigurableListableBeanFactory beans;
    private Selection selection;

    public SchedulingTakeover(boolean takesAll) {
        this.takesAll = takesAll;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        String[] processors = beans.getBeanNamesForType(ScheduledAnnotationBeanPostProcessor.class, true, false);
        selection = new Selection(takesAll, processors.length > 0);
        for (String name : processors) {
            replace(name);
        }
    }

    /** Call this once the singletons exist. */
    public List<DeclaredJob> jobs() {
        MethodJobs jobs = new MethodJobs(beans);
        return MethodFinder.find(beans, selection).stream().map(jobs::declare).toList();
    }

    private void replace(String name) {
        if (!name.endsWith(SPRINGS_PROCESSOR)
                || beans.getType(name, false) != ScheduledAnnotationBeanPostProcessor.class) {
            throw new StartupException(
                    "The bean " + name + " is a ScheduledAnnotationBeanPostProcessor of the application's own, and"
                            + " would fire Solocron's methods a second time.",
                    "Use @EnableScheduling in its place, with a SchedulingConfigurer if need be.");
        }
        RootBeanDefinition definition = new RootBeanDefinition(Processor.class, () -> new Processor(selection));
        definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
        BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
        registry.removeBeanDefinition(name);
        registry.registerBeanDefinition(name, definition);
    }

    static final class Processor extends ScheduledAnnotationBeanPostProcessor {
        private final Selection selection;

        Processor(Selection selection) {
            this.selection = selection;
        }

        @Override
        protected void processScheduled(Scheduled scheduled, Method method, Object bean) {
            if (selection.takes(method)) {
                selection.withheldFromSpring(method);
            } else {
                super.processScheduled(scheduled, method, bean);
            }
        }
    }
}
