package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/** A peer's wish to connect, to be accepted or rejected once. */
@ProviderType
public interface ConnectionRequest {

    /** Returns the address that it came from. Nothing proves that. */
    Gid peer();

    /** Returns the peer's private data, padded with zeros to {@link ConnectionOptions#REQUEST_DATA_BYTES}. */
    byte[] privateData();

    /** Returns how many READs and atomics the peer wants to have in flight. */
    int responderResources();

    /** Returns how many READs and atomics the peer lets this side have in flight. */
    int initiatorDepth();

    /**
     * Takes {@code pair} to RTS, tells the peer, and returns without waiting for its confirmation. The pair can be used
     * at once. The path is as the peer asked, so of the options only the private data, the timeout, the RNR retries and
     * the numbers of READs count. Those are lowered to the peer's.
     *
     * @param pair an RC pair of the listener's context, in RESET or INIT
     * @throws VerbsException {@code EINVAL} for another pair, or an option out of range, after which the request is still
     *     open; {@code ENOENT} if it has been answered, or the peer has given up
     */
    Connection accept(QueuePair pair, ConnectionOptions options);

    /** Accepts with the default options. */
    default Connection accept(QueuePair pair) {
        return accept(pair, ConnectionOptions.DEFAULT);
    }

    /**
     * Turns the peer away. It does nothing if the request is no longer open.
     *
     * @throws VerbsException {@code EINVAL} for more than {@link ConnectionOptions#REJECT_DATA_BYTES}
     */
    void reject(byte... privateData);
}
