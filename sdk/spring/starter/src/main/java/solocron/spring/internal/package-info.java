/**
 * Nothing below this package is public interface. A package uses only those before it: {@code worker} (the protocol),
 * {@code logs}, {@code redis}, {@code jobs} (keys and schedules), {@code shedlock}, {@code quartz}, {@code methods} and
 * {@code boot}.
 */
package solocron.spring.internal;
