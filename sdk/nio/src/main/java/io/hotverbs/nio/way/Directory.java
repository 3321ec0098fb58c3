package io.hotverbs.nio.way;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the programs of one user and network namespace about each other. A listener enters its shm card under its TCP address.
 * A client <i>announces</i> its port before it connects, so that the server holds that connection back until the offer has come.
 *
 * <p>An entry is only a hint, since a server takes an offer only for a connection that the kernel has given it. Each is a symbolic
 * link, which is written and read in one step. Its text is the owner's PID namespace and process id, and a card with its port.
 */
final class Directory {
    private static final Logger LOG = LoggerFactory.getLogger(Directory.class);
    private static final Path SELF = Path.of("/proc/self");

    /** Where a server takes offers. */
    record Contact(Gid card, int port) {}

    private final Path folder;
    private final Object user;
    private final String prefix;
    private final String pidNamespace;

    private Directory(Path folder) throws IOException {
        this.folder = folder;
        user = Files.getAttribute(SELF, "unix:uid");
        prefix = "hotverbs-nio-" + user + "-" + namespace("net") + "-";
        pidNamespace = namespace("pid");
    }

    /** Returns nothing on a system that does not say which namespace a process is in. */
    static Optional<Directory> open() {
        try {
            return Optional.of(new Directory(Path.of("/dev/shm")));
        } catch (IOException | UnsupportedOperationException notLinux) {
            LOG.warn("Connections within this host stay on TCP: {}", PlainText.of(notLinux));
            return Optional.empty();
        }
    }

    private static String namespace(String kind) throws IOException {
        return Files.readSymbolicLink(SELF.resolve("ns").resolve(kind))
                .toString()
                .replaceAll("\\D", "");
    }

    Path enterListener(InetSocketAddress bound, Contact contact) throws IOException {
        return write(listenerAt(bound.getAddress(), bound.getPort()), contact);
    }

    Optional<Contact> findListener(InetSocketAddress server) {
        InetAddress address =
                server.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : server.getAddress();
        return read(listenerAt(address, server.getPort()))
                .or(() -> read(folder.resolve(prefix + server.getPort())).filter(_ -> isOwn(address)));
    }

    private Path listenerAt(InetAddress address, int port) {
        return folder.resolve(prefix + port + (address.isAnyLocalAddress() ? "" : "-at-" + Gid.of(address)));
    }

    /** Returns whether an address is one of this network namespace's. */
    static boolean isOwn(InetAddress address) {
        try {
            return address.isLoopbackAddress()
                    || address.isAnyLocalAddress()
                    || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException unknown) {
            return false;
        }
    }

    Path announce(int clientPort, Contact server) throws IOException {
        return write(announcementOf(clientPort, server), server);
    }

    boolean isAnnounced(int clientPort, Contact server) {
        return read(announcementOf(clientPort, server)).isPresent();
    }

    private Path announcementOf(int clientPort, Contact server) {
        return folder.resolve(prefix + clientPort + "-to-" + server.card);
    }

    private Path write(Path entry, Contact contact) throws IOException {
        Files.deleteIfExists(entry);
        return Files.createSymbolicLink(entry, textOf(contact));
    }

    private Path textOf(Contact contact) {
        return Path.of(pidNamespace + " " + ProcessHandle.current().pid() + " " + contact.card + " " + contact.port);
    }

    /** Removes an entry, unless another process has put its own there since. */
    void remove(Path entry, Contact contact) {
        try {
            if (Files.readSymbolicLink(entry).equals(textOf(contact))) {
                Files.delete(entry);
            }
        } catch (IOException gone) {
            LOG.debug("{} was gone already", entry, gone);
        }
    }

    /** Passes over what another user has written, and deletes what a dead process has left. */
    private Optional<Contact> read(Path entry) {
        try {
            if (!Files.exists(entry, NOFOLLOW_LINKS)
                    || !Files.getAttribute(entry, "unix:uid", NOFOLLOW_LINKS).equals(user)) {
                return Optional.empty();
            }
            String[] words = Files.readSymbolicLink(entry).toString().split(" ", -1);
            if (words[0].equals(pidNamespace)
                    && ProcessHandle.of(Long.parseLong(words[1])).isEmpty()) {
                Files.delete(entry);
                return Optional.empty();
            }
            return Optional.of(new Contact(Gid.parse(words[2]), Integer.parseInt(words[3])));
        } catch (IOException | IndexOutOfBoundsException | NumberFormatException | VerbsException unreadable) {
            LOG.debug("{} is no entry", entry, unreadable);
            return Optional.empty();
        }
    }

    /** Deletes what this user's killed processes have left, in any network namespace. */
    void sweep() {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "hotverbs-nio-" + user + "-*")) {
            entries.forEach(this::read);
        } catch (IOException | DirectoryIteratorException failure) {
            LOG.debug("Cannot clean up {}", folder, failure);
        }
    }
}
