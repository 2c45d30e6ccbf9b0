package solocron.spring.internal.methods;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;
import solocron.spring.SolocronRun;
import solocron.spring.internal.worker.Work;

/** Calls a bean's method through its proxy, and waits for any work that the result stands for. */
final class MethodCall implements Work {
    private record Bound(Object receiver, Method method) {}

    private final ConfigurableListableBeanFactory beans;
    private final BeanMethod target;
    private final boolean takesRun;
    private volatile Bound singleton;

    MethodCall(ConfigurableListableBeanFactory beans, BeanMethod target) {
        this.beans = beans;
        this.target = target;
        Class<?>[] parameters = target.method().getParameterTypes();
        takesRun = parameters.length == 1 && parameters[0] == SolocronRun.class;
        Assert.isTrue(
                takesRun || parameters.length == 0,
                "a job's method takes no argument, or one SolocronRun, and cannot be a suspending function");
        AsyncBypass.requireNotWoven(beans, target);
        if (beans.containsSingleton(target.bean())) {
            bind();
        }
    }

    @Override
    public void perform(SolocronRun run) throws Throwable {
        Bound bound = singleton != null ? singleton : bind();
        Object result;
        try {
            result = takesRun ? bound.method.invoke(bound.receiver, run) : bound.method.invoke(bound.receiver);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        if (result != null) {
            Results.await(result);
        }
    }

    private Bound bind() {
        Object receiver = AsyncBypass.of(beans.getBean(target.bean()));
        Method method = AopUtils.selectInvocableMethod(target.method(), receiver.getClass());
        int modifiers = method.getModifiers();
        Assert.state(
                !AopUtils.isCglibProxy(receiver) || !Modifier.isFinal(modifiers) || Modifier.isStatic(modifiers),
                "the method is final, so the bean's proxy cannot pass a call on");
        ReflectionUtils.makeAccessible(method);
        Bound bound = new Bound(receiver, method);
        if (beans.isSingleton(target.bean())) {
            singleton = bound;
        }
        return bound;
    }
}
