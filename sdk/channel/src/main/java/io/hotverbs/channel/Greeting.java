package io.hotverbs.channel;

import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;

/**
 * What each side says in the private data when it connects.
 *
 * @param stream the secret by which the server knows a stream again
 * @param resumes whether the stream has had a connection before
 * @param received how many bytes of the peer's this side has
 * @param ring where the next are to be written
 */
record Greeting(UUID stream, boolean resumes, long received, RemoteRegion ring) {
    /** "HVC" and the protocol's version. */
    private static final int MAGIC = 0x4856_4301;

    private static final int BYTES = 41;

    static Optional<Greeting> in(byte[] privateData) {
        ByteBuffer in = ByteBuffer.wrap(privateData);
        return in.remaining() < BYTES || in.getInt() != MAGIC
                ? Optional.empty()
                : Optional.of(new Greeting(
                        new UUID(in.getLong(), in.getLong()),
                        in.get() != 0,
                        in.getLong(),
                        new RemoteRegion(in.getLong(), Ring.BYTES, in.getInt())));
    }

    ConnectionOptions asOptions() {
        return ConnectionOptions.DEFAULT.withPrivateData(ByteBuffer.allocate(BYTES)
                .putInt(MAGIC)
                .putLong(stream.getMostSignificantBits())
                .putLong(stream.getLeastSignificantBits())
                .put((byte) (resumes ? 1 : 0))
                .putLong(received)
                .putLong(ring.address())
                .putInt(ring.key())
                .array());
    }
}
