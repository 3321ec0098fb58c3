package io.hotverbs.channel.protocol;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What a number of connections on one device share: a completion queue that has room for all their requests, and the memory of
 * their statuses. Each connection has a <i>seat</i>, whose number is in the ids of its requests.
 *
 * <p>They share no receive queue, since that would rule out a swap to a provider without them, such as hip08's base edition.
 */
public final class QueueGroup implements AutoCloseable {
    /** A connection's send queue and its receive queue. */
    private static final int REQUESTS_PER_SEAT = 2 * RcConnection.DEPTH;

    private static final int MOST_PER_POLL = 64;

    public final int seats;
    public final CompletionQueue completions;

    final Device device;
    final ProtectionDomain domain;
    final MemoryRegion slots;

    private final BitSet taken = new BitSet();

    /** Seats whose connection has closed, but may still have completions in the queue. */
    private final Queue<Integer> vacated = new ArrayDeque<>();

    private volatile int vacatedCount;

    /** It gets fewer seats than {@code wantedSeats} if the device's completion queues are too small. */
    public QueueGroup(Context context, @Nullable CompletionChannel channel, int wantedSeats) {
        device = context.device();
        seats = Math.clamp(device.limit(Limit.COMPLETION_QUEUE_CAPACITY) / REQUESTS_PER_SEAT, 1, wantedSeats);
        var spec = CompletionQueueSpec.of(seats * REQUESTS_PER_SEAT).coalescePosts();
        var made = new ArrayDeque<Runnable>();
        try {
            domain = context.createProtectionDomain();
            made.push(domain::close);
            slots = domain.allocate((long) seats * REQUESTS_PER_SEAT * Status.BYTES, Access.LOCAL_WRITE);
            made.push(slots::close);
            completions = context.createCompletionQueue(channel == null ? spec : spec.channel(channel));
        } catch (RuntimeException | OutOfMemoryError refusal) {
            made.forEach(Runnable::run);
            throw refusal;
        }
    }

    public static int seatOf(Completion completion) {
        return (int) (completion.id() >>> Integer.SIZE);
    }

    static long idOf(int seat, int serial) {
        return ((long) seat << Integer.SIZE) | Integer.toUnsignedLong(serial);
    }

    /** Returns where one of a seat's slots lies in {@link #slots}. */
    static long slotAt(int seat, int slot) {
        return ((long) seat * REQUESTS_PER_SEAT + slot) * Status.BYTES;
    }

    /** Returns a new connection, or null if every seat is taken. */
    public @Nullable RcConnection tryConnection() {
        int seat = takeSeat();
        try {
            return seat < 0 ? null : new RcConnection(this, seat);
        } catch (RuntimeException | OutOfMemoryError refusal) {
            vacate(seat);
            throw refusal;
        }
    }

    private synchronized int takeSeat() {
        int seat = taken.nextClearBit(0);
        if (seat == seats) {
            return -1;
        }
        taken.set(seat);
        return seat;
    }

    synchronized void vacate(int seat) {
        vacated.add(seat);
        vacatedCount = vacated.size();
    }

    /** Polls once, and returns how many completions there were. One thread at a time may call it. */
    public int poll(CompletionHandler handler) {
        int vacatedBefore = vacatedCount;
        int count = completions.poll(MOST_PER_POLL, handler);
        if (count == 0 && vacatedBefore > 0 && device.state() == DeviceState.ACTIVE) {
            free(vacatedBefore);
        }
        return count;
    }

    private synchronized void free(int count) {
        for (int i = 0; i < count; i++) {
            taken.clear(vacated.remove());
        }
        vacatedCount = vacated.size();
    }

    /** Its connections must be closed. */
    @Override
    public void close() {
        completions.close();
        slots.close();
        domain.close();
    }
}
