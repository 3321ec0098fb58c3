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
        for (DriverHandle handle : handles) {
            int body = bytes.putLong(handle.serial).putInt(0).position();
            handle.checkpoint(bytes, nowNs);
            bytes.putInt(body - Integer.BYTES, bytes.position() - body);
        }
        bytes.flip();
        return this;
    }

    /** Skips the records of objects that have been destroyed since the checkpoint was taken. */
    void restore(List<DriverHandle> handles, DriverObject[] objects) {
        ByteBuffer in = bytes.asReadOnlyBuffer();
        for (int next = 0; next < handles.size(); ) {
            long serial = in.getLong();
            int length = in.getInt();
            int end = in.position() + length;
            if (serial == handles.get(next).serial) {
                objects[next++].restore(in);
                if (in.position() != end) {
                    throw new VerbsException(
                            EIO,
                            "restoring " + handles.get(next - 1) + " read " + (in.position() - end + length)
                                    + " of its " + length + " bytes");
                }
            }
            in.position(end);
        }
    }
}
