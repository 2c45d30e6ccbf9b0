package solocron.spring.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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
    void copiesThatStartTogetherShareOneWholeNode() throws Exception {
        String large = "x".repeat(2_000_000);
        carry(large);
        CyclicBarrier together = new CyclicBarrier(4);
        Callable<Path> start = () -> {
            together.await();
            Path program = unpack();
            assertThat(program.resolveSibling("../lib/greeting")).hasSize(large.length());
            return program;
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Path> programs = new ArrayList<>();
        try {
            for (Future<Path> copy : threads.invokeAll(List.of(start, start, start, start))) {
                programs.add(copy.get());
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(programs).containsOnly(unpack());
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
