package solocron.redisson;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import solocron.redisson.PrivateRedis.Result;

/** The lock board and shared keys, against locks that the real Redisson takes. */
@Timeout(60)
class RedissonTest {
    private static PrivateRedis redis;
    private static RedissonClient redisson;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        redis = new PrivateRedis(folder);
        Config config = new Config();
        config.useSingleServer().setAddress(redis.url()).setDatabase(2).setConnectionMinimumIdleSize(1);
        redisson = Redisson.create(config);
    }

    @AfterAll
    static void stop() {
        try {
            redisson.shutdown();
        } finally {
            redis.stop();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "fair", "spin", "fenced", "read", "write"})
    void theBoardShowsALockWhileItIsHeld(String sort) throws Exception {
        RLock lock = lockOf(sort, "shown:" + sort);
        lock.lock(10, MINUTES);

        JsonNode shown = onlyLock(lock);
        assertThat(shown.get("kind").asText()).isEqualTo("redisson");
        assertThat(shown.get("holder").asText()).isEqualTo(redisson.getId());
        assertThat(shown.get("value").asText()).isEqualTo(thisThread() + (sort.equals("write") ? ":write" : ""));
        assertThat(shown.get("ttl_ms").asLong()).isBetween(MINUTES.toMillis(9), MINUTES.toMillis(10));

        lock.unlock();
        assertThat(board(lock)).isEmpty();
    }

    @Test
    void unlockFreesAReenteredLockOnlyByForceAndForItsHolder() throws Exception {
        RLock lock = redisson.getLock("freed");
        lock.lock();
        lock.lock();
        String value = onlyLock(lock).get("value").asText();

        expect(redis.solocron("unlock", "freed", "--db", "2", "--if-value", value), 1, "--force");
        expect(forceUnlock(lock, value + "0"), 1, "another value");
        assertThat(lock.getHoldCount()).isEqualTo(2);

        expect(forceUnlock(lock, value), 0, "freed");
        assertThat(lock.isLocked()).isFalse();
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"read", "write"})
    void unlockLeavesAReadWriteLockAlone(String sort) throws Exception {
        RLock lock = lockOf(sort, "kept:" + sort);
        lock.lock();
        expect(forceUnlock(lock, onlyLock(lock).get("value").asText()), 1, "read-write lock");
        assertThat(lock.isHeldByCurrentThread()).isTrue();
    }

    @Test
    void solocronStaysOutWhileRedissonHasTheKey() throws Exception {
        RLock lock = redisson.getLock("theirs");
        lock.lock(10, MINUTES);
        assertThat(redis.solocron(exec(lock, "echo ran"))).isEqualTo(new Result(75, ""));
        assertThat(lock.remainTimeToLive()).isGreaterThan(MINUTES.toMillis(9));

        lock.unlock();
        assertThat(redis.solocron(exec(lock, "echo ran"))).isEqualTo(new Result(0, "ran\n"));
    }

    @Test
    void redissonThrowsWhileSolocronHasTheKey() throws Exception {
        RLock lock = redisson.getLock("ours");
        Process holder = redis.start(exec(lock, "echo working; cat"));
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("working");
            assertThatThrownBy(lock::tryLock).hasMessageContaining("WRONGTYPE");
            assertThatThrownBy(lock::lock).hasMessageContaining("WRONGTYPE");
        } finally {
            holder.getOutputStream().close();
        }
        assertThat(holder.waitFor()).isZero();
        assertThat(lock.tryLock()).isTrue();
    }

    private static RLock lockOf(String sort, String name) {
        return switch (sort) {
            case "plain" -> redisson.getLock(name);
            case "fair" -> redisson.getFairLock(name);
            case "spin" -> redisson.getSpinLock(name);
            case "fenced" -> redisson.getFencedLock(name);
            case "read" -> redisson.getReadWriteLock(name).readLock();
            case "write" -> redisson.getReadWriteLock(name).writeLock();
            default -> throw new IllegalArgumentException(sort);
        };
    }

    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    private static String thisThread() {
        return redisson.getId() + ":" + Thread.currentThread().getId();
    }

    private static JsonNode board(RLock lock) throws Exception {
        Result listing = redis.solocron("locks", "--match", lock.getName(), "--db", "2", "--json");
        assertThat(listing.status()).as(listing.output()).isZero();
        return new ObjectMapper().readTree(listing.output());
    }

    private static JsonNode onlyLock(RLock lock) throws Exception {
        JsonNode locks = board(lock);
        assertThat(locks).hasSize(1);
        return locks.get(0);
    }

    private static Result forceUnlock(RLock lock, String value) throws Exception {
        return redis.solocron("unlock", lock.getName(), "--db", "2", "--if-value", value, "--force");
    }

    private static String[] exec(RLock lock, String script) {
        return new String[] {
            "exec", "--key=" + lock.getName(), "--db=2", "--hold=0", "--busy-exit=75", "--", "sh", "-c", script
        };
    }

    private static void expect(Result result, int status, String text) {
        assertThat(result.status()).as(result.output()).isEqualTo(status);
        assertThat(result.output()).contains(text);
    }
}
