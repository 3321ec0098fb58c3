package io.hotverbs.verbs.spi;

import static io.hotverbs.verbs.SendFlags.INLINE;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.MemorySegment;

/** A request for the send queue ({@code ibv_send_wr}), as reusable plain data. Fields that its opcode does not use hold anything. */
public final class WorkRequest {
    /** The caller's id, for the completion. */
    public long id;

    /** What to do. */
    public Opcode opcode = Opcode.SEND;

    /** The {@linkplain SendFlags#bits bits} of the options. */
    public int flags;

    /** Where a WRITE, READ or atomic goes, or where a window starts. A fast registration has a ticket here. */
    public long remoteAddress;

    /** The key for {@link #remoteAddress}: for a bind, that of the region. */
    public int remoteKey;

    /** The immediate data, the key to invalidate, or the new key of a window or fast region. A real card that chooses a window's key puts it here. */
    public int immediate;

    /** The value that a compare-and-swap stores or a fetch-and-add adds. */
    public long swapOrAdd;

    /** The value that a compare-and-swap expects. */
    public long compare;

    /** The length of a window. */
    public long windowLength;

    /** Whether a window is of type 2. */
    public boolean windowOfType2;

    /** On a real card, the {@linkplain Resource#address address} of the window to bind. */
    public long windowResource;

    /** On a real card, the address of the region to bind it to. */
    public long regionResource;

    /** The {@linkplain Access#bit bits} of the rights that a window or fast region gets. */
    public int access;

    /** A datagram's address handle, for {@link Host#route}; 0 if it has none. */
    public int addressHandle;

    /** The queue pair that a datagram goes to. */
    public int destinationQueuePair;

    /** The key that a datagram carries. */
    public int queueKey;

    /** The local buffers, unless the request is inline. */
    public final BufferList buffers = new BufferList();

    /** What holds the bytes of an inline request. */
    public MemorySegment inlineData = MemorySegment.NULL;

    /** Where in {@link #inlineData} they start. */
    public long inlineOffset;

    /** How many there are. */
    public int inlineLength;

    /** Creates an empty request. */
    public WorkRequest() {}

    /**
     * Sets {@link #opcode} unless it has that value already. With the G1 collector, that is cheaper than the store.
     *
     * @since 1.1
     */
    public void setOpcode(Opcode newOpcode) {
        if (opcode != newOpcode) {
            opcode = newOpcode;
        }
    }

    /** Returns whether any of {@code options} is set. */
    public boolean has(SendFlags options) {
        return (flags & options.bits()) != 0;
    }

    /** Returns the size of the message in bytes. */
    public long length() {
        return has(INLINE) ? inlineLength : buffers.totalLength();
    }
}
