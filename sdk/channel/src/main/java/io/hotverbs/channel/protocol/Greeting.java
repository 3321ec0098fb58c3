package io.hotverbs.channel.protocol;

import io.hotverbs.verbs.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;

/**
 * What each side says in the private data when it connects.
 *
 * @param stream the secret by which the server knows a stream again; its lowest 16 bits are the client's port
 * @param resumes whether the stream has had a connection before
 * @param received how many bytes of the peer's this side has
 * @param ring where the next are to be written
 * @param mostRingBytes how far that ring may grow
 * @param presencePort a port on which a client with only one device listens for as long as it may resume, or 0
 */
public record Greeting(
        int version,
        UUID stream,
        boolean resumes,
        long received,
        RemoteRegion ring,
        int mostRingBytes,
        int presencePort) {
    /** The version of release 0.1.0: its rings have a fixed size, and a status follows every WRITE. */
    public static final int FIRST_VERSION = 1;

    public static final int LATEST_VERSION = 2;

    static final int FIRST_VERSIONS_RING_BYTES = 1 << 20;

    /** "HVC", which the version follows. */
    private static final int MAGIC = 0x4856_4300;

    private static final int BYTES = 45;

    /** Returns nothing if the data is no greeting of a known version. */
    public static Optional<Greeting> in(byte[] privateData) {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(privateData, BYTES));
        int version = in.getInt() ^ MAGIC;
        var stream = new UUID(in.getLong(), in.getLong());
        boolean resumes = in.get() != 0;
        long received = in.getLong();
        long address = in.getLong();
        int key = in.getInt();
        int log2 = version == FIRST_VERSION ? Ring.log2(FIRST_VERSIONS_RING_BYTES) : in.get();
        int mostLog2 = version == FIRST_VERSION ? log2 : in.get();
        int presencePort = version == FIRST_VERSION ? 0 : in.getChar();
        return version < FIRST_VERSION || version > LATEST_VERSION || !Ring.isSize(log2) || !Ring.isSize(mostLog2)
                ? Optional.empty()
                : Optional.of(new Greeting(
                        version,
                        stream,
                        resumes,
                        received,
                        new RemoteRegion(address, Ring.ofLog2(log2), key),
                        Ring.ofLog2(mostLog2),
                        presencePort));
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .putInt(MAGIC | version)
                .putLong(stream.getMostSignificantBits())
                .putLong(stream.getLeastSignificantBits())
                .put((byte) (resumes ? 1 : 0))
                .putLong(received)
                .putLong(ring.address())
                .putInt(ring.key())
                .put(Ring.log2(ring.length()))
                .put(Ring.log2(mostRingBytes))
                .putChar((char) presencePort)
                .array();
    }
}
