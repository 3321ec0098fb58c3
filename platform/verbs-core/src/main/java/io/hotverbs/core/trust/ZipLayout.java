package io.hotverbs.core.trust;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds the bytes of an archive that a signature's verification would not read. */
final class ZipLayout {
    private static final int MOST_UNPACKED_MEBIBYTES = 256;
    static final int MOST_UNPACKED_BYTES = MOST_UNPACKED_MEBIBYTES << 20;

    // The record at the end of the central directory, and the offsets of its fields.
    private static final int END_MARK = 0x06054b50;
    private static final int END_BYTES = 22;
    private static final int DIRECTORY_SIZE = 12;
    private static final int DIRECTORY_OFFSET = 16;
    private static final int COMMENT_LENGTH = 20;

    private static final int ZIP64_LOCATOR_MARK = 0x07064b50;
    private static final int ZIP64_LOCATOR_BYTES = 20;

    private ZipLayout() {}

    static void requireWithinLimit(long unpackedBytes) throws IOException {
        if (unpackedBytes > MOST_UNPACKED_BYTES) {
            throw new IOException("it unpacks to more than " + MOST_UNPACKED_MEBIBYTES + " MiB");
        }
    }

    /** The JDK verifies as many bytes as an entry claims to have, and a class loader may read on. */
    static void requireTrueSizes(Path archive) throws IOException {
        try (var zip = new ZipFile(archive.toFile())) {
            // An int each, so that the sum cannot overflow.
            requireWithinLimit(zip.stream()
                    .mapToLong(entry -> Math.clamp(entry.getSize(), 0, Integer.MAX_VALUE))
                    .sum());
            for (ZipEntry entry : Collections.list(zip.entries())) {
                try (InputStream in = zip.getInputStream(entry)) {
                    if (!hasLength(in, entry.getSize())) {
                        throw new IOException("it is damaged: " + entry.getName() + " is not of the size listed");
                    }
                }
            }
        }
    }

    private static boolean hasLength(InputStream in, long length) throws IOException {
        try {
            in.skipNBytes(length);
            return in.read() < 0;
        } catch (EOFException _) {
            return false;
        }
    }

    /** Returns whether nothing has been put before or after an archive. */
    static boolean isBare(byte[] archive) {
        ByteBuffer bytes = ByteBuffer.wrap(archive).order(ByteOrder.LITTLE_ENDIAN);
        for (int end = archive.length - END_BYTES; end >= ZIP64_LOCATOR_BYTES; end--) {
            if (bytes.getInt(end) == END_MARK) {
                return end + END_BYTES + bytes.getChar(end + COMMENT_LENGTH) == archive.length
                        && (bytes.getInt(end + DIRECTORY_OFFSET) + bytes.getInt(end + DIRECTORY_SIZE) == end
                                || bytes.getInt(end - ZIP64_LOCATOR_BYTES) == ZIP64_LOCATOR_MARK);
            }
        }
        return false;
    }
}
