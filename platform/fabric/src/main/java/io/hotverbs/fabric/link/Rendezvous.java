package io.hotverbs.fabric.link;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files by which one user's cards find each other: a socket for each card while it is plugged in, and a file for
 * each lane until both ends have mapped it. Only their owner can open them. What a killed process leaves is swept up
 * by the next card that comes or goes.
 */
public final class Rendezvous {
    private static final Logger LOG = LoggerFactory.getLogger(Rendezvous.class);
    private static final String SOCKET = ".sock";
    private static final String OWNER_ONLY = "rw-------";
    private static final int ZEROS_PER_WRITE = 64 * 1024;

    private final Path folder;
    private final String network;
    private final String prefix = "hotverbs-"
            + HexFormat.of().toHexDigits(System.getProperty("user.name").hashCode()) + "-";

    /** Cards find only those of the same network. */
    public Rendezvous(Path folder, String network) {
        this.network = network;
        this.folder = folder;
    }

    /** Returns the place that all runtimes on this host use: in memory where the system has a folder for that. */
    public static Rendezvous ofThisUser(String network) {
        Path inMemory = Path.of("/dev/shm");
        return new Rendezvous(Files.isDirectory(inMemory) ? inMemory : Path.of("/tmp"), network);
    }

    /** Returns the most queues for which all the lanes from one card to another fit in a sixteenth of the folder, and at least 1. */
    public int affordableQueues() {
        return (int) Math.max(1, Math.sqrt(folder.toFile().getTotalSpace() / (16.0 * Lane.SHARED_BYTES)));
    }

    Path socketOf(Gid address) {
        return folder.resolve(stem(address) + SOCKET);
    }

    /** A card dials one peer at a time, so one name serves all its lanes. */
    Path laneOf(Gid sender) {
        return folder.resolve(stem(sender) + ".lane");
    }

    private String stem(Gid address) {
        return prefix + network + "-" + HexFormat.of().toHexDigits(address.high())
                + HexFormat.of().toHexDigits(address.low());
    }

    /** The socket gets its name only once it is private and listening, so a sweep never takes a live one for dead. */
    void listen(ServerSocketChannel listener, Gid address) throws IOException {
        Path unnamed = folder.resolve(prefix + UUID.randomUUID());
        try {
            listener.bind(UnixDomainSocketAddress.of(unnamed));
            Files.setPosixFilePermissions(unnamed, PosixFilePermissions.fromString(OWNER_ONLY));
            Files.createLink(socketOf(address), unnamed);
        } finally {
            Files.deleteIfExists(unnamed);
        }
    }

    /** Refuses a process of any user but {@code self}. */
    static void requireSameUser(SocketChannel channel, UserPrincipal self) throws IOException {
        UserPrincipal other =
                channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
        if (!other.equals(self)) {
            throw new IOException("the other end belongs to the user " + other.getName());
        }
    }

    Lane createLane(Gid sender) throws IOException {
        var options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(OWNER_ONLY));
        try (FileChannel file = FileChannel.open(laneOf(sender), options, ownerOnly)) {
            // Written out, so that a full file system is an error now and not a fault under traffic.
            ByteBuffer zeros = ByteBuffer.allocate(ZEROS_PER_WRITE);
            for (long left = Lane.SHARED_BYTES; left > 0; ) {
                left -= file.write(zeros.clear().limit((int) Math.min(left, ZEROS_PER_WRITE)));
            }
            return LaneMapping.map(file);
        } catch (ClosedByInterruptException interrupt) {
            throw interrupt;
        } catch (IOException full) {
            throw new VerbsException(
                    Errno.ENOMEM,
                    "cannot make a lane of " + (Lane.SHARED_BYTES >> 10) + " KiB in " + folder + ": "
                            + Reasons.of(full),
                    full);
        }
    }

    Lane openLane(Gid sender) {
        try (FileChannel file = FileChannel.open(
                laneOf(sender), StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (file.size() != Lane.SHARED_BYTES) {
                throw new VerbsException(
                        Errno.EHOSTUNREACH, "the lane has " + file.size() + " bytes, not " + Lane.SHARED_BYTES);
            }
            return LaneMapping.map(file);
        } catch (IOException failure) {
            throw new VerbsException(
                    failure instanceof NoSuchFileException ? Errno.EHOSTUNREACH : Errno.ENOMEM,
                    "cannot map the lane: " + Reasons.of(failure),
                    failure);
        }
    }

    /** Returns the addresses of the cards that have a socket. */
    List<Gid> cards() {
        Pattern name = Pattern.compile(
                Pattern.quote(prefix + network + "-") + "(\\p{XDigit}{16})(\\p{XDigit}{16})" + Pattern.quote(SOCKET));
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .map(name::matcher)
                .filter(Matcher::matches)
                .map(card -> new Gid(
                        HexFormat.fromHexDigitsToLong(card.group(1)), HexFormat.fromHexDigitsToLong(card.group(2))))
                .toList();
    }

    /** Deletes the files of cards whose process has died. */
    void sweep() {
        try (DirectoryStream<Path> sockets = Files.newDirectoryStream(folder, prefix + "*" + SOCKET)) {
            for (Path socket : sockets) {
                if (isDead(socket)) {
                    Files.deleteIfExists(socket.resolveSibling(
                            socket.getFileName().toString().replace(SOCKET, ".lane")));
                    Files.deleteIfExists(socket);
                }
            }
        } catch (IOException failure) {
            LOG.warn("Cannot clean up {}: {}", PlainText.of(folder), PlainText.of(failure));
        }
    }

    private static boolean isDead(Path socket) {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            probe.configureBlocking(false);
            probe.connect(UnixDomainSocketAddress.of(socket));
            return false;
        } catch (IOException failure) {
            return failure instanceof ConnectException;
        }
    }
}
