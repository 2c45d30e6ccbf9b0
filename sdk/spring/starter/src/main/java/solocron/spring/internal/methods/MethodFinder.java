package solocron.spring.internal.methods;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;

/** Finds the selected methods of all beans, and creates no lazy bean for it. */
final class MethodFinder {
    private MethodFinder() {}

    static List<BeanMethod> find(ConfigurableListableBeanFactory beans, Selection selection) {
        Map<Class<?>, List<Method>> methodsByType = new HashMap<>();
        List<BeanMethod> found = new ArrayList<>();
        for (String bean : beans.getBeanNamesForType(Object.class, true, false)) {
            boolean isScopedProxy = beans.containsBeanDefinition(ScopedProxyUtils.getTargetBeanName(bean));
            Class<?> type = isScopedProxy ? null : typeOf(beans, bean);
            if (type != null) {
                for (Method method : methodsByType.computeIfAbsent(type, key -> methodsOf(type, selection))) {
                    found.add(new BeanMethod(bean, type, method));
                }
            }
        }
        selection.found(found.stream().map(BeanMethod::method).collect(Collectors.toSet()));
        return found;
    }

    private static Class<?> typeOf(ConfigurableListableBeanFactory beans, String bean) {
        Object instance = beans.getSingleton(bean);
        Class<?> type = instance == null || instance instanceof FactoryBean
                ? AutoProxyUtils.determineTargetClass(beans, bean)
                : AopProxyUtils.ultimateTargetClass(instance);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private static List<Method> methodsOf(Class<?> type, Selection selection) {
        try {
            return MethodIntrospector.selectMethods(type, (MethodFilter) selection::takes).stream()
                    .sorted(Comparator.comparing(Method::getName))
                    .toList();
        } catch (IllegalStateException | NoClassDefFoundError missingClass) {
            // A library's bean may have methods for classes that the application lacks.
            LogFactory.getLog(MethodFinder.class).debug("Cannot look for jobs in " + type, missingClass);
            return List.of();
        }
    }
}
