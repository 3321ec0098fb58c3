package io.hotverbs.core.handover;

import static io.hotverbs.verbs.Errno.EIO;

import io.hotverbs.core.handle.DriverHandle;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.DriverObject;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A driver's state as bytes that refer to none of its classes. Each object has a record, in order of creation: its
 * serial number (8 bytes), a length (4 bytes), and what the driver wrote.
 */
final class Checkpoint {
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    private final ByteBuffer bytes;

    /** Makes room for the state of these objects. */
    Checkpoint(List<DriverHandle> handles) {
        long size = 0;
        for (DriverHandle handle : handles) {
            size += HEADER_BYTES + handle.checkpointBytes();
        }
        bytes = ByteBuffer.allocate(Math.toIntExact(size));
    }

    Checkpoint take(List<DriverHandle> handles, long nowNs) {
        bytes.clear();
        for (DriverHandle handle : handles) {
            int body = bytes.putLong(handle.serial).putInt(0).position();
            handle.checkpoint(bytes, nowNs);
            bytes.putInt(body - Integer.BYTES, bytes.position() - body);
        }
        bytes.flip();
        return this;
    }

    Reader read() {
        return new Reader(bytes.asReadOnlyBuffer());
    }

    /** Goes through the records in order. It skips those of objects that have been destroyed, or are not to be restored. */
    record Reader(ByteBuffer in) {
        void restore(DriverHandle handle, DriverObject object) {
            while (in.getLong() != handle.serial) {
                int skipped = in.getInt();
                in.position(in.position() + skipped);
            }
            int length = in.getInt();
            int start = in.position();
            object.restore(in);
            if (in.position() != start + length) {
                throw new VerbsException(
                        EIO,
                        "restoring " + handle + " read " + (in.position() - start) + " of its " + length + " bytes");
            }
        }
    }
}
