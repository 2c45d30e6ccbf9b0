package solocron.spring.internal.worker;

import static java.lang.Thread.State.BLOCKED;
import static java.lang.Thread.State.TERMINATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CarriedNodeTest {

    private static final String PROGRAM = "#!/bin/sh\ncat \"${0%/*}/../lib/greeting\"\n";

    @TempDir
    Path jar;

    @TempDir
    Path temporary;

    @Test
    void findsNothingWithoutTheJar() throws Exception {
        assertThat(node().unpack()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void anotherBuildLeavesTheFirstAlone() throws Exception {
        carry("old");
        Path old = unpack();
        carry("new");
        assertThat(outputOf(unpack())).isEqualTo("new");
        assertThat(outputOf(old)).isEqualTo("old");
    }

    @Test
    void restoresWhatWasRemovedOrDamaged() throws Exception {
        carry("hello");
        Path program = unpack();
        Files.delete(program);
        Files.writeString(program.resolveSibling("../lib/greeting"), "hellO");
        assertThat(outputOf(unpack())).isEqualTo("hello");
    }

    @Test
    void aCopyWaitsForOneThatIsUnpacking() throws Exception {
        carry("hello");
        FutureTask<Path> second = new FutureTask<>(this::unpack);
        Thread secondThread = new Thread(second);
        ClassLoader pausing = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null) {
            @Override
            public InputStream getResourceAsStream(String name) {
                if (name.endsWith("lib/greeting")) {
                    secondThread.start();
                    await().atMost(1, MINUTES).until(secondThread::getState, Set.of(BLOCKED, TERMINATED)::contains);
                }
                return super.getResourceAsStream(name);
            }
        };
        Path program = new CarriedNode(pausing, temporary).unpack().orElseThrow();
        assertThat(second.get()).isEqualTo(program);
        assertThat(outputOf(program)).isEqualTo("hello");
    }

    @Test
    void refusesAFolderThatOthersCanChange() throws Exception {
        carry("hello");
        Path folder = unpack().getParent().getParent().getParent();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(this::unpack).hasMessageContaining(folder + " must be a folder of user");
    }

    @Test
    void refusesALinkInPlaceOfItsFolder() throws Exception {
        carry("hello");
        Path folder = unpack().getParent().getParent().getParent();
        Files.createSymbolicLink(folder, Files.move(folder, temporary.resolve("elsewhere")));
        assertThatThrownBy(this::unpack).hasMessageContaining("java.io.tmpdir");
    }

    @Test
    void namesAFileThatIsDamagedOrMissingInTheJar() throws Exception {
        carry("hello");
        Path greeting = Files.writeString(jar.resolve(CarriedNode.RESOURCES + "lib/greeting"), "filtered");
        assertThatThrownBy(this::unpack).hasMessageContaining("lib/greeting is damaged");
        Files.delete(greeting);
        assertThatThrownBy(this::unpack).hasMessageContaining("lib/greeting is missing");
    }

    private void carry(String greeting) throws Exception {
        Path folder = jar.resolve(CarriedNode.RESOURCES);
        StringBuilder index = new StringBuilder();
        for (var entry :
                Map.of("bin/solocron", PROGRAM, "lib/greeting", greeting).entrySet()) {
            Path file = folder.resolve(entry.getKey());
            Files.createDirectories(file.getParent());
            Files.writeString(file, entry.getValue());
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
            index.append(HexFormat.of().formatHex(digest) + "  " + entry.getKey() + "\n");
        }
        Files.writeString(folder.resolve("index"), index);
    }

    private CarriedNode node() throws IOException {
        return new CarriedNode(new URLClassLoader(new URL[] {jar.toUri().toURL()}, null), temporary);
    }

    private Path unpack() throws IOException {
        return node().unpack().orElseThrow();
    }

    private static String outputOf(Path program) throws IOException {
        return new String(
                new ProcessBuilder(program.toString()).start().getInputStream().readAllBytes(), UTF_8);
    }
}
