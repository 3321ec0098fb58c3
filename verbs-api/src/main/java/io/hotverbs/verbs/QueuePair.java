package io.hotverbs.verbs;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A send queue and a receive queue ({@code ibv_qp}). Its {@link QueuePairType} says what it can do and promises.
 *
 * <p>The methods that post return {@code true} if the request was taken. They return {@code false} if the queue is
 * full or the device is {@linkplain DeviceState#PARKED parked}: poll, and try again. A slot is free again once its
 * completion, or a later one of the same queue, has been polled, so signal at least one request per queue length.
 *
 * <p>They throw {@link VerbsException} with {@code EINVAL} for a negative offset or length, a message past
 * {@link Limit#MESSAGE_BYTES}, inline data that does not fit, a READ or atomic on UC, anything but a SEND on UD, a receive on a pair with a shared
 * receive queue, or the wrong state: the send queue takes requests from RTS on, the receive queue from INIT on. Keys,
 * ranges and rights are checked when the request runs, and reported in its completion. A real card may refuse such a request at once instead, with {@code EINVAL}.
 */
@ProviderType
public interface QueuePair extends ReceiveQueue, AutoCloseable {
    /** Returns the 24-bit number, which is unique on the device. On a modelled card it is hard to guess. */
    int number();

    /** Returns the transport service. */
    QueuePairType type();

    /** Returns the sizes granted, which are no smaller than those asked for. */
    QueuePairCapacity capacity();

    /** Returns the current state. */
    QueuePairState state();

    /** Returns the current state and the attributes set since the last reset ({@code ibv_query_qp}). */
    QueuePairAttributes query();

    /**
     * Makes one move of the state machine ({@code ibv_modify_qp}). A refused move changes nothing.
     *
     * @throws VerbsException {@code EINVAL} for an illegal move, or an attribute that is missing, not allowed in this
     *     move or out of range; {@code EHOSTUNREACH} if no card on the link has the peer's address
     */
    void modify(QueuePairAttributes changes);

    /** Returns what the peer needs to connect. The first PSN is random, and is drawn again at each reset. */
    Endpoint endpoint();

    /**
     * Goes from RESET or INIT to RTS with {@code peer}, which must connect to this pair's {@link #endpoint} in turn.
     * It uses the smaller MTU, allows every remote operation that the regions allow and the device's most READs in flight up to 16, resends after 67 ms up to 7 times, and waits for a missing receive without limit, 0.64 ms at a time.
     * A UC pair takes what applies to it. A UD pair has no peer, and is brought to RTS by {@link #activate}.
     *
     * @throws VerbsException as {@link #modify} does, before anything has changed; but a real card that finds no way to the peer leaves the pair in INIT
     */
    default void connect(Endpoint peer) {
        connect(peer, QueuePairAttributes.NONE);
    }

    /** Connects as {@link #connect(Endpoint)} does, with {@code overrides} in place of its choices. */
    void connect(Endpoint peer, QueuePairAttributes overrides);

    /**
     * Takes a UD pair from RESET or INIT to RTS, to receive the datagrams that carry {@code queueKey}.
     *
     * @throws VerbsException {@code EINVAL} for another type of pair
     */
    void activate(int queueKey);

    /** Posts a SEND, which fills the peer's oldest receive. */
    boolean send(long id, MemoryRegion region, long offset, long length, SendFlags flags);

    /** Posts a SEND whose receive completion also carries {@code immediate}. */
    boolean sendWithImmediate(long id, MemoryRegion region, long offset, long length, int immediate, SendFlags flags);

    /** Posts a SEND on RC that also invalidates {@code remoteKey}: the peer's fast region, or a type 2 window of its pair. */
    boolean sendWithInvalidate(long id, MemoryRegion region, long offset, long length, int remoteKey, SendFlags flags);

    /** Posts a WRITE into the peer's memory. The peer sees no completion. */
    boolean write(
            long id,
            MemoryRegion region,
            long offset,
            long length,
            RemoteRegion target,
            long targetOffset,
            SendFlags flags);

    /** Posts a WRITE that then completes the peer's oldest receive with {@code immediate}. */
    boolean writeWithImmediate(
            long id,
            MemoryRegion region,
            long offset,
            long length,
            RemoteRegion target,
            long targetOffset,
            int immediate,
            SendFlags flags);

    /** Posts a READ of the peer's memory into {@code region}. Without a fence, it may see what later requests write. */
    boolean read(
            long id,
            MemoryRegion region,
            long offset,
            long length,
            RemoteRegion source,
            long sourceOffset,
            SendFlags flags);

    /**
     * Posts an atomic that stores {@code update} in the peer's aligned 8-byte word if the word equals
     * {@code expected}. The old value lands at {@code offset} in {@code region}, in native byte order.
     */
    boolean compareAndSwap(
            long id,
            MemoryRegion region,
            long offset,
            RemoteRegion target,
            long targetOffset,
            long expected,
            long update,
            SendFlags flags);

    /**
     * Posts an atomic that adds {@code addend} to the peer's aligned 8-byte word. The old value lands at
     * {@code offset} in {@code region}, in native byte order.
     */
    boolean fetchAndAdd(
            long id,
            MemoryRegion region,
            long offset,
            RemoteRegion target,
            long targetOffset,
            long addend,
            SendFlags flags);

    /**
     * Posts a datagram on a UD pair. Every other SEND lacks a destination there, and is refused with {@code EINVAL}.
     *
     * @throws VerbsException also {@code EINVAL} for an address handle that is closed or of another domain
     */
    boolean sendTo(long id, MemoryRegion region, long offset, long length, Destination destination, SendFlags flags);

    /**
     * Posts a request that opens {@code window} on part of {@code region}, with remote rights that the region itself
     * need not have. {@link MemoryWindow#remote} has the new key at once, so a SEND behind this request can carry it.
     * Like the next two verbs, it runs when the requests before it have completed, and may allocate.
     *
     * @throws VerbsException also {@code EPERM} if a type 1 window and the region are in different domains
     */
    boolean bind(
            long id,
            MemoryWindow window,
            MemoryRegion region,
            long offset,
            long length,
            SendFlags flags,
            Access... access);

    /**
     * Posts a request that gives {@code memory} and a new key to a fast region that has none, or has been invalidated.
     *
     * @throws VerbsException also as {@link ProtectionDomain#register(MemorySegment, Access...)} does
     */
    boolean fastRegister(long id, FastRegion region, MemorySegment memory, SendFlags flags, Access... access);

    /** Posts a request that invalidates the key of a fast region or type 2 window in this pair's domain. */
    boolean invalidate(long id, int key, SendFlags flags);

    /** Returns a new, reusable list of requests for the send queue. */
    SendBatch newSendBatch();

    /**
     * Joins a UD pair to a multicast group. Joining again does nothing.
     *
     * @throws VerbsException {@code EINVAL} for another type of pair, or an address that is not a group's;
     *     {@code ENOMEM} past {@link Limit#MULTICAST_GROUPS}
     */
    void attachMulticast(Gid group);

    /**
     * Takes the pair out of a multicast group.
     *
     * @throws VerbsException {@code EINVAL} if it is not in that group
     */
    void detachMulticast(Gid group);

    /** Returns what the pair has counted since it was created. */
    Map<Counter, Long> counters();

    /**
     * Destroys the pair, in any state. Requests that have not completed are dropped without a completion; to have them
     * reported, move to {@link QueuePairState#ERROR} and poll first. Completions that are queued already stay, though a real card may drop them.
     *
     * @throws VerbsException {@code EBUSY} while it is in a multicast group
     */
    @Override
    void close();
}
