package solocron.spring.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Nothing here connects. */
class RedisAddressTest {
    /** A name that does not start with solocron is one of spring.data.redis. */
    static RedisAddress address(String properties) {
        Map<String, Object> values = Stream.of(properties.split(" "))
                .map(property -> (property.startsWith("solocron") ? "" : "spring.data.redis.") + property)
                .map(property -> property.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        AbstractEnvironment environment = new AbstractEnvironment() {};
        environment.getPropertySources().addFirst(new MapPropertySource("file", values));
        return RedisAddress.of(environment);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    timeout=1s                                     |                              |
                    host=a.test database=2 password=p@ss           | redis://a.test:6379/2        | p@ss
                    host=fd00::1 port=7 username=me@work           | redis://me%40work@[fd00::1]:7/0 |
                    host=a.test ssl.enabled=true                   | rediss://a.test:6379/0       |
                    url=redis://secret@a_b:7 database=4            | redis://a_b:7/4              | secret
                    url=rediss://me:p%40s:s+@a.test/3 host=b.test  | rediss://me@a.test/3         | p@s:s+
                    cluster.nodes=a.test:1,b.test:2 database=2     | redis://a.test:1/0           |
                    sentinel.master=m sentinel.nodes=a:1,b:2       | redis+sentinel://a:1,b:2/m/0 |
                    host=a.test password=p solocron.url=redis://b  | redis://b                    |
                    host=a.test password=p solocron.password=q     | redis://a.test:6379/0        | q
                    host=a ssl.bundle=b solocron.arguments=--tls-ca=c | rediss://a:6379/0         |
                    """)
    void propertiesBecomeAUrlAndAPassword(String properties, String url, String password) {
        assertThat(address(properties).url()).isEqualTo(url);
        assertThat(address(properties).password()).isEqualTo(password);
    }

    @Test
    void errorsShowNoPassword() {
        assertThatThrownBy(() -> address("url=redis://:se^cret@a.test"))
                .hasMessageContaining("spring.data.redis.url")
                .hasMessageNotContaining("cret")
                .hasNoCause();
        assertThat(address("solocron.url=redis://:secret@a.test").toString()).doesNotContain("secret");
    }

    @Test
    void anSslBundleIsNotPassedOverInSilence() {
        assertThatThrownBy(() -> address("host=a.test ssl.bundle=b")).hasMessageContaining("--tls-ca");
    }

    @Test
    void knowsItsServer() {
        RedisAddress address = address("solocron.url=rediss://me:pw@A.test/2");
        assertThat(address.isAt("a.test", 6379)).isTrue();
        assertThat(address.isAt("a.test", 6380)).isFalse();
        assertThat(address.isAt("b.test", 6379)).isFalse();
        assertThat(address("timeout=1s").isAt("null", 6379)).isFalse();
    }
}
