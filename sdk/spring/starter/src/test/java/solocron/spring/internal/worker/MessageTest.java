package solocron.spring.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest {
    @Test
    void writesOneLine() {
        Message message = Message.of("t").with("absent", null).with("x", List.of("a\n\"\\é", 1, Map.of("b", true)));
        assertThat(new String(message.toLine(), StandardCharsets.UTF_8))
                .isEqualTo("{\"type\":\"t\",\"x\":[\"a\\u000a\\\"\\\\é\",1,{\"b\":true}]}\n");
    }

    @Test
    void readsEveryKindOfValue() {
        Message message = Message.parse(
                        """
                        { "text": "\\ud83d\\ude00\\n\\/\\t", "token": 9007199254740991, "time": 1.7985114e+12,
                          "digits": "12", "list": [ -1, [], {}, null ], "yes": true, "no": false }""")
                .orElseThrow();
        assertThat(message.text("text")).isEqualTo("😀\n/\t");
        assertThat(message.number("token")).isEqualTo(9007199254740991L);
        assertThat(message.number("time")).isEqualTo(1798511400000L);
        assertThat(message.number("digits")).isEqualTo(12);
        assertThat(message.list("list")).hasToString("[-1, [], {}, null]");
        assertThat(message.flag("yes")).isTrue();
        assertThat(message.flag("no")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "usage", "[]", "{", "{\"a\":}", "{\"a\":\"\\x\"}", "{\"a\":\"\\u12\"}", "{\"a\":tru}", "{} x"
            })
    void passesOverWhatIsNoObject(String line) {
        assertThat(Message.parse(line)).isEmpty();
    }
}
