package solocron.bench;

import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;

/** One copy of a Java contender. Its profile picks the beans of methods that contenders.py writes. */
@SpringBootApplication
@EnableScheduling
public class Application {
    public static void main(String[] arguments) {
        Runtime.getRuntime().addShutdownHook(new Thread(Starts::write));
        SpringApplication.run(Application.class, arguments);
        System.out.println("benchmark is up");
    }

    @Configuration
    @Profile({"shedlock", "migrating"})
    @EnableSchedulerLock(defaultLockAtMostFor = "30s")
    static class WithShedLock {
        @Bean
        LockProvider lockProvider(RedisConnectionFactory redis) {
            return new RedisLockProvider(redis);
        }

        @Bean
        @Profile("shedlock")
        TaskScheduler taskScheduler(@Value("${threads}") int threads) {
            TellingScheduler scheduler = new TellingScheduler();
            scheduler.setPoolSize(threads);
            return scheduler;
        }
    }
}
