package solocron.spring.internal.methods;

import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Scheduled;
import solocron.spring.SolocronJob;
import solocron.spring.internal.worker.StartupException;

/** Which methods are Solocron's. Every one that Spring is kept from firing must become a job. */
final class Selection {
    static final String SCHEDULER_LOCK = "net.javacrumbs.shedlock.spring.annotation.SchedulerLock";

    private final boolean takesAll;
    private final boolean schedulingIsEnabled;
    private final Set<Method> withheld = ConcurrentHashMap.newKeySet();
    private volatile Set<Method> found;

    Selection(boolean takesAll, boolean schedulingIsEnabled) {
        this.takesAll = takesAll;
        this.schedulingIsEnabled = schedulingIsEnabled;
    }

    boolean takes(Method method) {
        if (AnnotatedElementUtils.hasAnnotation(method, SolocronJob.class)) {
            return true;
        }
        Set<Scheduled> schedules = ScheduledReader.annotationsOf(method);
        if (schedules.isEmpty() || schedules.stream().anyMatch(ScheduledReader::firesOnce)) {
            return false;
        }
        // Applications switch their ShedLock methods off by leaving out @EnableScheduling.
        return takesAll || (schedulingIsEnabled && AnnotatedElementUtils.isAnnotated(method, SCHEDULER_LOCK));
    }

    void withheldFromSpring(Method method) {
        withheld.add(method);
        if (found != null) {
            requireFound(method);
        }
    }

    void found(Set<Method> methods) {
        found = methods;
        withheld.forEach(this::requireFound);
    }

    private void requireFound(Method method) {
        if (!found.contains(method)) {
            throw new StartupException(
                    "Solocron cannot run " + BeanMethod.describe(method) + ": no bean's type had it at start-up.",
                    "Make its object a bean. If that is lazy, have the @Bean method return the class itself.");
        }
    }
}
