package solocron.spring.internal.shedlock;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.util.ReflectionUtils;
import solocron.spring.internal.redis.RedisAddress;

/**
 * Where ShedLock keeps its keys in the node's Redis.
 *
 * @param database null for the connection's
 */
record KeyPlace(String prefix, Integer database) {
    static final KeyPlace DEFAULT = new KeyPlace("job-lock:default:", null);

    /**
     * Nothing, unless it is certain that the provider uses the node's Redis. A provider has no getters, so this reads
     * its fields; with a release that names them otherwise, ShedLock goes on taking its own lock.
     */
    static Optional<KeyPlace> of(LockProvider provider, RedisAddress redis) {
        Map<String, Object> fields = new HashMap<>();
        collectFields(provider, fields);
        Object connections = fields.values().stream()
                .map(template -> property(template, "connectionFactory"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (fields.get("keyPrefix") instanceof String prefix
                && fields.get("environment") instanceof String environment
                && property(connections, "database") instanceof Integer database
                && reachesSameServer(connections, redis)) {
            return Optional.of(new KeyPlace(prefix + ":" + environment + ":", database));
        }
        return Optional.empty();
    }

    private static boolean reachesSameServer(Object connections, RedisAddress redis) {
        if (property(connections, "sentinelConfiguration") != null
                || property(connections, "clusterConfiguration") != null) {
            return redis.isSpringData();
        }
        return property(connections, "hostName") instanceof String host
                && property(connections, "port") instanceof Integer port
                && redis.isAt(host, port);
    }

    /** Of the object, and of the objects of ShedLock's that it wraps. */
    private static void collectFields(Object object, Map<String, Object> fields) {
        if (object == null || !object.getClass().getName().startsWith("net.javacrumbs.shedlock.")) {
            return;
        }
        for (Field field : object.getClass().getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !fields.containsKey(field.getName())) {
                ReflectionUtils.makeAccessible(field);
                Object value = ReflectionUtils.getField(field, object);
                fields.put(field.getName(), value);
                collectFields(value, fields);
            }
        }
    }

    private static Object property(Object object, String name) {
        if (object == null) {
            return null;
        }
        BeanWrapper properties = PropertyAccessorFactory.forBeanPropertyAccess(object);
        return properties.isReadableProperty(name) ? properties.getPropertyValue(name) : null;
    }
}
