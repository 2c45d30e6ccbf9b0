package solocron.spring.internal.methods;

import java.util.Arrays;
import java.util.List;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.Assert;

/** Keeps an {@code @Async} method on the run's own thread, where its end, its log and an interrupt all meet the run. */
final class AsyncBypass {
    private AsyncBypass() {}

    /** A proxy like the bean's, with every advisor but that of {@code @Async}. */
    static Object of(Object bean) {
        if (!(bean instanceof Advised proxy)) {
            return bean;
        }
        Object target = AopProxyUtils.getSingletonTarget(bean);
        Object bypassedTarget = of(target);
        List<Advisor> kept = Arrays.stream(proxy.getAdvisors())
                .filter(advisor -> !(advisor.getAdvice() instanceof AsyncExecutionInterceptor))
                .toList();
        if (kept.size() == proxy.getAdvisors().length && bypassedTarget == target) {
            return bean;
        }
        ProxyFactory copy = new ProxyFactory(proxy.getProxiedInterfaces());
        copy.setProxyTargetClass(proxy.isProxyTargetClass());
        copy.setExposeProxy(proxy.isExposeProxy());
        copy.setTargetSource(proxy.getTargetSource());
        if (bypassedTarget != target) {
            copy.setTarget(bypassedTarget);
        }
        copy.addAdvisors(kept);
        return copy.getProxy(bean.getClass().getClassLoader());
    }

    static void requireNotWoven(BeanFactory beans, BeanMethod target) {
        Assert.state(
                !beans.containsBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME)
                        || !(AnnotatedElementUtils.hasAnnotation(target.method(), Async.class)
                                || AnnotatedElementUtils.hasAnnotation(target.type(), Async.class)),
                "@Async is woven in by AspectJ, so the work would outlast its lease; remove it, since each run has a"
                        + " thread of its own");
    }
}
