package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import io.hotverbs.wire.pcap.CaptureReader;
import io.hotverbs.wire.pcap.PcapWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the packets at a port to a pcap file. It is used under its {@link Probe}'s lock. */
final class Capture {

    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rw-------");

    final Path file;

    private final PcapWriter writer;
    private final Envelope madeUp = new Envelope();
    private long packets;
    private @Nullable IOException failure;

    /** The packets have keys and data in them, so the file is for its owner alone. */
    Capture(Path file) {
        this.file = file;
        try {
            if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
                Files.createFile(file, PosixFilePermissions.asFileAttribute(PRIVATE));
            } else {
                requireReplaceable(file);
            }
            writer = new PcapWriter(openAlone(file));
        } catch (IOException refusal) {
            throw cannotWrite(refusal);
        }
    }

    /** Unlike a channel, the stream is not closed by an interrupt of the thread that happens to post. */
    private static OutputStream openAlone(Path file) throws IOException {
        var out = new FileOutputStream(file.toFile(), true);
        try {
            if (out.getChannel().tryLock() == null) {
                throw new OverlappingFileLockException();
            }
            Files.setPosixFilePermissions(file, PRIVATE);
            out.getChannel().truncate(0);
            return out;
        } catch (IOException | OverlappingFileLockException refusal) {
            out.close();
            throw refusal instanceof IOException failure
                    ? failure
                    : new IOException("another capture is writing it", refusal);
        }
    }

    private static void requireReplaceable(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new VerbsException(Errno.EEXIST, file + " is not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            try {
                if (Files.size(file) > 0) {
                    CaptureReader.of(in);
                }
            } catch (IOException other) {
                throw new VerbsException(
                        Errno.EEXIST, file + " exists and is no capture, so it is not replaced", other);
            }
        }
    }

    /** Returns headers for a packet of a link that has none. */
    Envelope madeUp(Gid source, Gid destination) {
        madeUp.address(source.high(), source.low(), destination.high(), destination.low());
        return madeUp;
    }

    void add(Envelope envelope, MemorySegment buffer, long at, int length) {
        if (failure != null || length + Icrc.BYTES < Icrc.MIN_DATAGRAM_BYTES) {
            return;
        }
        try {
            writer.write(Instant.now(), envelope, buffer, at, length);
            packets++;
        } catch (IOException full) {
            failure = full;
            LOG.error("The capture in {} has stopped: {}", PlainText.of(file), PlainText.of(Reasons.of(full)));
        }
    }

    /** Returns how many packets it has written. */
    long close() {
        try (writer) {
            if (failure != null) {
                throw failure;
            }
            return packets;
        } catch (IOException lost) {
            throw cannotWrite(lost);
        }
    }

    private VerbsException cannotWrite(IOException cause) {
        String why = switch (cause) {
            case NoSuchFileException _ -> "its folder does not exist";
            case AccessDeniedException _ -> "this user may not";
            default -> Reasons.of(cause);
        };
        return new VerbsException(Errno.EIO, "cannot write " + file + ": " + why, cause);
    }
}
