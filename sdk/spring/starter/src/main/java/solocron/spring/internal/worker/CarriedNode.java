package solocron.spring.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Unpacks the node that the jar {@code solocron:solocron-node} carries. A user's applications share one copy of each
 * build, in the folder for temporary files.
 */
final class CarriedNode {

    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    /** The folder of this machine's node within the jar. Machines are named as by {@code uname -m}. */
    static final String RESOURCES =
            "solocron/node/" + System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-"
                    + System.getProperty("os.arch").replace("amd64", "x86_64") + "/";

    private final ClassLoader loader;
    private final Path temporary;

    CarriedNode(ClassLoader loader, Path temporary) {
        this.loader = loader;
        this.temporary = temporary;
    }

    /**
     * The program, unless no jar has one for this machine. Call this before each start of it, since it also restores
     * files that were cleaned away or damaged.
     *
     * @throws UncheckedIOException if it cannot be unpacked
     */
    static Optional<Path> find() {
        return new CarriedNode(CarriedNode.class.getClassLoader(), Path.of(System.getProperty("java.io.tmpdir")))
                .unpack();
    }

    Optional<Path> unpack() {
        if (loader.getResource(RESOURCES + "index") == null) {
            return Optional.empty();
        }
        try {
            Path folder = privateFolder().resolve(sha256(open("index")).substring(0, 16));
            restoreUnderLock(folder);
            Path program = folder.resolve("bin/solocron");
            if (!Files.isExecutable(program)) {
                throw new IOException("programs may not run there, as on a file system mounted with noexec");
            }
            return Optional.of(program);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot unpack the node of solocron-node.jar in " + temporary + " (" + e + "). Name another folder"
                            + " with -Djava.io.tmpdir, or install Solocron and name it in SOLOCRON_BINARY",
                    e);
        }
    }

    /** Anyone can make a folder of this name first, and could then swap the program. */
    private Path privateFolder() throws IOException {
        Object user = userId();
        Path folder = temporary.toAbsolutePath().resolve("solocron-node-" + user);
        try {
            return Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
                    || !Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS).equals(user)
                    || !Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(OWNER_ONLY)) {
                throw new IOException(folder + " must be a folder of user " + user + " with mode 700");
            }
            return folder;
        }
    }

    /** In a container the user may have no name, and Java has no call that then gives the number. */
    private Object userId() throws IOException {
        Path own = Files.createTempFile(temporary, "solocron", null);
        try {
            return Files.getAttribute(own, "unix:uid");
        } finally {
            Files.delete(own);
        }
    }

    private void restoreUnderLock(Path folder) throws IOException {
        Path lock = Files.createDirectories(folder).resolve("lock");
        // A file lock keeps out other processes only. An interned string is one monitor for all class loaders.
        synchronized (lock.toString().intern()) {
            try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE);
                    InputStream index = open("index")) {
                channel.lock();
                for (String line : new String(index.readAllBytes(), UTF_8).split("\n")) {
                    String[] digestAndName = line.split("  ", 2);
                    restore(folder, digestAndName[1], digestAndName[0]);
                }
            }
        }
    }

    private void restore(Path folder, String name, String digest) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file) || !sha256(Files.newInputStream(file)).equals(digest)) {
            Files.createDirectories(file.getParent());
            // A new file, since a running node may have the old one mapped.
            Files.deleteIfExists(file);
            try (InputStream content = open(name)) {
                Files.copy(content, file);
            }
            if (!sha256(Files.newInputStream(file)).equals(digest)) {
                throw new IOException(name + " is damaged in the jar; turn off any filtering of its resources");
            }
        }
        if (name.startsWith("bin/")) {
            Files.setPosixFilePermissions(file, OWNER_ONLY);
        }
    }

    private InputStream open(String name) throws IOException {
        InputStream content = loader.getResourceAsStream(RESOURCES + name);
        if (content == null) {
            throw new FileNotFoundException(name + " is missing from the jar");
        }
        return content;
    }

    /** Closes the stream. */
    private static String sha256(InputStream content) throws IOException {
        try (content) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
