package solocron.spring.internal.methods;

import java.lang.reflect.Method;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import solocron.spring.internal.jobs.DeclaredJob;

/** A method of a bean, whose class is {@code type} behind any proxy. */
record BeanMethod(String bean, Class<?> type, Method method) {
    static String describe(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName() + "()";
    }

    String origin() {
        return describe(method) + " of the bean " + bean;
    }

    String defaultName() {
        String name = ScopedProxyUtils.isScopedTarget(bean) ? ScopedProxyUtils.getOriginalBeanName(bean) : bean;
        // An imported class's bean has its full name, which would change with its package and may be too long.
        if (name.equals(type.getName()) || name.equals(StringUtils.uncapitalize(ClassUtils.getShortName(type)))) {
            name = StringUtils.uncapitalize(type.getSimpleName());
        }
        return DeclaredJob.toName(name + "." + method.getName());
    }
}
