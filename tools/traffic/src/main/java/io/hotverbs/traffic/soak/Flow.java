package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one queue pair in a soak, and the checks on them. Each message in flight has a slot in {@code results},
 * where READs and atomics land, and one in {@link #inbox}, where its receive is. Subclasses choose the messages.
 */
abstract class Flow {

    /** A slot starts with room for a message's number, and the payload follows. */
    static final long HEADER = Long.BYTES;

    private static final long PAGE_BYTES = 4096;

    /**
     * One request.
     *
     * @param start where in the pattern its payload starts
     * @param remote the memory that a WRITE, READ or atomic goes to, at {@code offset}
     * @param spare the region whose key a SEND invalidates
     */
    record Message(
            long number,
            Opcode opcode,
            long start,
            long length,
            RemoteRegion remote,
            long offset,
            @Nullable MemoryRegion spare) {}

    final SoakEnd from;
    final SoakEnd to;
    final Tally tally;
    final SplittableRandom random;
    final MemoryRegion inbox;

    /** The value of the responder's counter once all atomics so far have run. */
    long counter;

    private final long slotBytes;
    private final long payloadBytes;
    private final MemoryRegion results;
    private final SendBatch requests;
    private final ReceiveBatch receives;
    private final @Nullable Message[] slots;

    /** By slot: the value that an atomic must find. */
    private final long[] expectedCounters;

    private final SequenceCheck completions;
    private final SequenceCheck arrivals;

    /** The unsignalled requests in flight. The completion of a later one stands for theirs. */
    private final ArrayDeque<Long> unsignalled = new ArrayDeque<>();

    private long nextNumber;
    private boolean failed;

    /** The messages that {@code requester} sends arrive at {@code receiver}. */
    Flow(SoakEnd from, QueuePair requester, SoakEnd to, QueuePair receiver, Access... inboxRights) {
        this.from = from;
        this.to = to;
        tally = from.tally;
        random = from.random.split();
        slotBytes = slotBytesFor(from.maxLength);
        payloadBytes = slotBytes - alignmentFor(from.maxLength);
        results = from.domain.allocate(from.window * slotBytes, LOCAL_WRITE);
        inbox = to.domain.allocate(from.window * slotBytes, inboxRights);
        requests = requester.newSendBatch();
        receives = receiver.newReceiveBatch();
        slots = new Message[from.window];
        expectedCounters = new long[from.window];
        completions = new SequenceCheck(tally);
        arrivals = new SequenceCheck(tally);
    }

    /** Chooses the message with this number. */
    abstract Message draw(long number);

    /** Returns whether the flow may end before this number with all earlier messages checked. */
    abstract boolean mayEndAt(long number);

    /** Returns whether a SEND starts with its number. If not, the number must be in the immediate data. */
    abstract boolean sendsHeaders();

    /** Large payloads start on a page, as TID RDMA needs. */
    private static long alignmentFor(long maxLength) {
        return maxLength < 16 * PAGE_BYTES ? Long.BYTES : PAGE_BYTES;
    }

    static long slotBytesFor(long maxLength) {
        long unit = alignmentFor(maxLength);
        return unit + Math.ceilDiv(maxLength, unit) * unit;
    }

    /** Half the lengths are drawn evenly and half by order of magnitude, so that small ones and the limit both occur. Most large ones are whole pages. */
    final long drawLength() {
        long most = from.maxLength;
        long length = random.nextBoolean()
                ? random.nextLong(most + 1)
                : most >> random.nextInt(Long.SIZE - Long.numberOfLeadingZeros(most) + 1);
        return length > 16 * PAGE_BYTES && random.nextInt(4) > 0 ? length - length % PAGE_BYTES : length;
    }

    /** Fills the window if {@code more} are wanted, and posts what is pending. */
    final void pump(boolean more) {
        while (canAdd(more)) {
            add(draw(nextNumber++), more);
        }
        // The receives go second, so that now and then a message gets there first and causes an RNR NAK.
        if (requests.pending() > 0) {
            requests.post();
        }
        if (receives.pending() > 0) {
            receives.post();
        }
    }

    private boolean canAdd(boolean more) {
        return (more || !mayEndAt(nextNumber)) && !failed && isFree(slotOf(nextNumber));
    }

    private int slotOf(long number) {
        return (int) (number % slots.length);
    }

    /** Returns where a message's header is, in either region. */
    final long offsetOf(long number) {
        return (slotOf(number) + 1) * slotBytes - payloadBytes - HEADER;
    }

    private boolean isFree(int slot) {
        Message message = slots[slot];
        return message == null || !(completions.awaits(message.number()) || arrivals.awaits(message.number()));
    }

    private void add(Message message, boolean more) {
        long number = message.number();
        long at = offsetOf(number);
        slots[slotOf(number)] = message;
        expectedCounters[slotOf(number)] = counter;
        completions.announce(number);
        if (message.opcode().needsReceive()) {
            arrivals.announce(number);
            if (to.sharedReceives == null) {
                receives.receive(number);
                if (sendsHeaders()) {
                    receives.buffer(inbox, at, HEADER);
                }
                receives.buffer(inbox, at + HEADER, from.maxLength);
            }
        }
        // Only a request that another follows at once is left unsignalled, so the last of a post always completes.
        begin(message, !canAdd(more) || random.nextBoolean());
        if (message.opcode().isSend() && sendsHeaders()) {
            results.memory().set(JAVA_LONG, at, number);
            requests.buffer(results, at, HEADER);
        }
        if (message.opcode() == Opcode.READ || message.opcode().isAtomic()) {
            requests.buffer(results, at + HEADER, message.length());
        } else {
            requests.buffer(from.pattern, message.start(), message.length());
        }
    }

    private void begin(Message message, boolean signalled) {
        long id = message.number();
        if (!signalled) {
            unsignalled.add(id);
        }
        SendFlags flags = (signalled ? SIGNALED : SendFlags.NONE)
                .and(random.nextInt(16) == 0 && from.fences ? FENCE : SendFlags.NONE);
        SendFlags pushing =
                HEADER + message.length() <= from.inlineBytes && random.nextBoolean() ? flags.and(INLINE) : flags;
        RemoteRegion remote = message.remote();
        long offset = message.offset();
        switch (message.opcode()) {
            case SEND -> requests.send(id, pushing);
            case SEND_WITH_IMMEDIATE -> requests.sendWithImmediate(id, (int) id, pushing);
            case SEND_WITH_INVALIDATE ->
                requests.sendWithInvalidate(
                        id, requireNonNull(message.spare()).remote().key(), pushing);
            case WRITE -> requests.write(id, remote, offset, pushing);
            case WRITE_WITH_IMMEDIATE -> requests.writeWithImmediate(id, remote, offset, (int) id, pushing);
            case READ -> requests.read(id, remote, offset, flags);
            case FETCH_AND_ADD -> {
                requests.fetchAndAdd(id, remote, offset, 1, flags);
                counter++;
            }
            case COMPARE_AND_SWAP -> {
                boolean matches = random.nextBoolean();
                requests.compareAndSwap(id, remote, offset, matches ? counter : -1, counter + 1, flags);
                counter += matches ? 1 : 0;
            }
        }
    }

    final void onCompletion(Completion completion) {
        while (!unsignalled.isEmpty() && unsignalled.element() < completion.id()) {
            finish(unsignalled.remove());
        }
        Message message = finish(completion.id());
        if (message != null) {
            check(completion.opcode() == message.opcode().completion
                    && (message.opcode() != Opcode.READ || completion.length() == message.length()));
        }
    }

    /** Checks what a request has done, and returns it unless it was not awaited. */
    @Nullable
    Message finish(long number) {
        if (!completions.record(number)) {
            return null;
        }
        Message message = requireNonNull(slots[slotOf(number)]);
        tally.countMessage(message.length());
        if (message.opcode().isAtomic()) {
            checkCounter(slotIn(results, number).get(JAVA_LONG, HEADER), expectedCounters[slotOf(number)]);
        } else if (message.opcode() == Opcode.READ) {
            check(holdsPayload(slotIn(results, number), message));
        }
        return message;
    }

    void onArrival(Completion arrival) {
        boolean sent = arrival.opcode() == CompletionOpcode.RECEIVE;
        boolean hasHeader = sent && sendsHeaders();
        MemorySegment filled =
                to.sharedReceives == null ? slotIn(inbox, arrival.id()) : to.sharedReceives.take(arrival.id());
        long number = hasHeader ? filled.get(JAVA_LONG, 0) : nextNumber + (arrival.immediate() - (int) nextNumber);
        if (!arrivals.record(number)) {
            return;
        }
        Message message = requireNonNull(slots[slotOf(number)]);
        MemoryRegion spare = message.spare();
        check((to.sharedReceives != null || arrival.id() == number)
                && sent == message.opcode().isSend()
                && arrival.length() == message.length() + (hasHeader ? HEADER : 0)
                && arrival.hasImmediate() == message.opcode().hasImmediate()
                && (!arrival.hasImmediate() || arrival.immediate() == (int) number)
                && arrival.hasInvalidatedKey() == (spare != null)
                && (spare == null || arrival.invalidatedKey() == spare.remote().key())
                && holdsPayload(sent ? filled : slotIn(inbox, number), message));
        if (spare != null) {
            spare.close();
        }
    }

    /** Ends the flow. The request that has failed stays awaited, and so counts as lost. */
    void onFailure(Completion completion) {
        failed = true;
    }

    final MemorySegment slotIn(MemoryRegion region, long number) {
        return region.memory().asSlice(offsetOf(number), HEADER + payloadBytes);
    }

    final boolean holdsPayload(MemorySegment slot, Message message) {
        return slot.asSlice(HEADER, message.length())
                        .mismatch(from.pattern.memory().asSlice(message.start(), message.length()))
                < 0;
    }

    final void check(boolean intact) {
        tally.corrupt += intact ? 0 : 1;
    }

    /** The counter only ever goes up by one, so too much means that an atomic ran twice, and too little that one did not run. */
    final void checkCounter(long found, long expected) {
        tally.duplicated += found > expected ? 1 : 0;
        tally.lost += found < expected ? 1 : 0;
    }

    final boolean hasFailed() {
        return failed;
    }

    final boolean isSettled() {
        return failed || (mayEndAt(nextNumber) && completions.isSettled() && arrivals.isSettled());
    }

    /** Counts the messages that never turned up as lost, and returns how many they are. */
    long countMissing() {
        long missing =
                IntStream.range(0, slots.length).filter(slot -> !isFree(slot)).count();
        tally.lost += missing;
        return missing;
    }
}
