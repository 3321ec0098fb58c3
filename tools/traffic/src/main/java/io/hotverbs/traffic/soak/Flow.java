package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The requests from one queue pair to its peer, and their checks. Each message in flight has a slot of memory on both
 * sides. A SEND starts with its number, so the receiver can tell which message it really got.
 */
final class Flow {
    static final long HEADER = Long.BYTES;

    private static final long PAGE_BYTES = 4096;

    private static final Logger LOG = LoggerFactory.getLogger(Flow.class);
    private static final Opcode[] KINDS = Opcode.values();

    /** {@code counter} is what an atomic must find; {@code spare} is the region whose key a SEND invalidates. */
    private record Message(
            long number,
            Opcode kind,
            long start,
            long length,
            long counter,
            @Nullable MemoryRegion spare) {}

    private final SoakEnd from;
    private final SoakEnd to;
    private final Tally tally;
    private final SplittableRandom random;
    private final long maxLength;
    private final long slotBytes;
    private final long payloadBytes;
    private final MemoryRegion near;
    private final MemoryRegion far;
    private final MemoryRegion counterRegion;
    private final SendBatch requests;
    private final ReceiveBatch receives;
    private final @Nullable Message[] slots;
    private final SequenceCheck completions;
    private final SequenceCheck arrivals;

    /** The unsignalled requests in flight. The completion of a later one stands for theirs. */
    private final ArrayDeque<Long> unsignalled = new ArrayDeque<>();

    private long nextNumber;
    private long counter;
    private boolean failed;

    Flow(
            SoakEnd from,
            QueuePair requester,
            SoakEnd to,
            QueuePair responder,
            int window,
            long maxLength,
            SplittableRandom random,
            Tally tally) {
        this.from = from;
        this.to = to;
        this.tally = tally;
        this.random = random;
        this.maxLength = maxLength;
        slotBytes = slotBytesFor(maxLength);
        payloadBytes = slotBytes - alignmentFor(maxLength);
        near = from.domain.allocate(window * slotBytes, LOCAL_WRITE);
        far = to.domain.allocate(window * slotBytes, LOCAL_WRITE, REMOTE_WRITE);
        counterRegion = to.domain.register(Arena.ofAuto().allocate(JAVA_LONG), LOCAL_WRITE, REMOTE_ATOMIC);
        requests = requester.newSendBatch();
        receives = responder.newReceiveBatch();
        slots = new Message[window];
        completions = new SequenceCheck(tally);
        arrivals = new SequenceCheck(tally);
    }

    /** Large payloads start on a page, as an application that cares for their speed would have them. */
    private static long alignmentFor(long maxLength) {
        return maxLength < 16 * PAGE_BYTES ? Long.BYTES : PAGE_BYTES;
    }

    static long slotBytesFor(long maxLength) {
        long unit = alignmentFor(maxLength);
        return unit + Math.ceilDiv(maxLength, unit) * unit;
    }

    /** Fills the window if {@code more} are wanted, and posts what is pending. */
    void pump(boolean more) {
        while (more && !failed && isFree(slotOf(nextNumber))) {
            add(draw());
        }
        // The receives go second, so now and then a message gets there first and is told to wait.
        if (requests.pending() > 0) {
            requests.post();
        }
        if (receives.pending() > 0) {
            receives.post();
        }
    }

    private int slotOf(long number) {
        return (int) (number % slots.length);
    }

    private long offsetOf(long number) {
        return (slotOf(number) + 1) * slotBytes - payloadBytes - HEADER;
    }

    private boolean isFree(int slot) {
        Message message = slots[slot];
        return message == null || !(completions.awaits(message.number()) || arrivals.awaits(message.number()));
    }

    /** Half the lengths are drawn evenly and half by order of magnitude, so that small ones and the limit both occur. Most large ones are whole pages. */
    private Message draw() {
        Opcode kind = KINDS[random.nextInt(KINDS.length)];
        if (kind == Opcode.SEND_WITH_INVALIDATE && !to.hasKeysToInvalidate()) {
            kind = Opcode.SEND;
        }
        if (kind.isAtomic() && !to.hasAtomics) {
            kind = Opcode.READ;
        }
        long length = random.nextBoolean()
                ? random.nextLong(maxLength + 1)
                : maxLength >> random.nextInt(Long.SIZE - Long.numberOfLeadingZeros(maxLength) + 1);
        if (length > 16 * PAGE_BYTES && random.nextInt(4) > 0) {
            length -= length % PAGE_BYTES;
        }
        MemoryRegion spare = kind == Opcode.SEND_WITH_INVALIDATE ? to.registerSpare() : null;
        return new Message(
                nextNumber++,
                kind,
                random.nextInt(SoakEnd.PATTERN_STARTS),
                kind.isAtomic() ? Long.BYTES : length,
                counter,
                spare);
    }

    private void add(Message message) {
        long number = message.number();
        long at = offsetOf(number);
        slots[slotOf(number)] = message;
        completions.announce(number);
        if (message.kind().needsReceive()) {
            arrivals.announce(number);
            if (to.pool == null) {
                receives.receive(number).buffer(far, at, HEADER).buffer(far, at + HEADER, maxLength);
            }
        }
        begin(message, at);
        if (message.kind().isSend()) {
            near.memory().set(JAVA_LONG, at, number);
            requests.buffer(near, at, HEADER);
        }
        if (message.kind() == Opcode.READ || message.kind().isAtomic()) {
            requests.buffer(near, at + HEADER, message.length());
        } else {
            requests.buffer(from.pattern, message.start(), message.length());
        }
    }

    private void begin(Message message, long at) {
        long id = message.number();
        // Another request follows at once if its slot is free, so the last of a burst is always signalled.
        boolean quiet = isFree(slotOf(nextNumber)) && random.nextBoolean();
        if (quiet) {
            unsignalled.add(id);
        }
        SendFlags flags = (quiet ? SendFlags.NONE : SIGNALED)
                .and(random.nextInt(16) == 0 && from.fences ? FENCE : SendFlags.NONE);
        SendFlags pushing =
                HEADER + message.length() <= from.inlineBytes && random.nextBoolean() ? flags.and(INLINE) : flags;
        switch (message.kind()) {
            case SEND -> requests.send(id, pushing);
            case SEND_WITH_IMMEDIATE -> requests.sendWithImmediate(id, (int) id, pushing);
            case SEND_WITH_INVALIDATE ->
                requests.sendWithInvalidate(
                        id, requireNonNull(message.spare()).remote().key(), pushing);
            case WRITE -> requests.write(id, far.remote(), at + HEADER, pushing);
            case WRITE_WITH_IMMEDIATE -> requests.writeWithImmediate(id, far.remote(), at + HEADER, (int) id, pushing);
            case READ -> requests.read(id, to.pattern.remote(), message.start(), flags);
            case FETCH_AND_ADD -> {
                requests.fetchAndAdd(id, counterRegion.remote(), 0, 1, flags);
                counter++;
            }
            case COMPARE_AND_SWAP -> {
                boolean matches = random.nextBoolean();
                requests.compareAndSwap(id, counterRegion.remote(), 0, matches ? counter : -1, counter + 1, flags);
                counter += matches ? 1 : 0;
            }
        }
    }

    void onCompletion(Completion completion) {
        while (!unsignalled.isEmpty() && unsignalled.element() < completion.id()) {
            finish(unsignalled.remove());
        }
        Message message = finish(completion.id());
        if (message != null) {
            check(completion.opcode() == message.kind().completion
                    && (message.kind() != Opcode.READ || completion.length() == message.length()));
        }
    }

    /** Checks what a request has done, and returns it unless it was not awaited. */
    private @Nullable Message finish(long number) {
        if (!completions.book(number)) {
            return null;
        }
        Message message = requireNonNull(slots[slotOf(number)]);
        tally.messages.incrementAndGet();
        tally.bytes += message.length();
        if (message.kind().isAtomic()) {
            checkCounter(near.memory().get(JAVA_LONG, offsetOf(message.number()) + HEADER), message.counter());
        } else if (message.kind() == Opcode.READ) {
            check(holdsPayload(slotIn(near, number), message));
        } else if (message.kind() == Opcode.WRITE) {
            check(holdsPayload(slotIn(far, number), message));
        }
        return message;
    }

    void onArrival(Completion arrival) {
        boolean sent = arrival.opcode() == CompletionOpcode.RECEIVE;
        MemorySegment filled = to.pool == null ? slotIn(far, arrival.id()) : to.pool.take(arrival.id());
        long number = sent ? filled.get(JAVA_LONG, 0) : nextNumber + (arrival.immediate() - (int) nextNumber);
        if (!arrivals.book(number)) {
            return;
        }
        Message message = requireNonNull(slots[slotOf(number)]);
        MemoryRegion spare = message.spare();
        check((to.pool != null || arrival.id() == number)
                && sent == message.kind().isSend()
                && arrival.length() == message.length() + (sent ? HEADER : 0)
                && arrival.hasImmediate() == message.kind().hasImmediate()
                && (!arrival.hasImmediate() || arrival.immediate() == (int) number)
                && arrival.hasInvalidatedKey() == (spare != null)
                && (spare == null || arrival.invalidatedKey() == spare.remote().key())
                && holdsPayload(sent ? filled : slotIn(far, number), message));
        if (spare != null) {
            spare.close();
        }
    }

    /** The request stays unbooked, and so counts as lost. */
    void onFailure(Completion completion) {
        if (!failed) {
            LOG.warn("{}", completion.explain());
        }
        failed = true;
    }

    private MemorySegment slotIn(MemoryRegion region, long number) {
        return region.memory().asSlice(offsetOf(number), HEADER + payloadBytes);
    }

    private boolean holdsPayload(MemorySegment slot, Message message) {
        return slot.asSlice(HEADER, message.length())
                        .mismatch(from.pattern.memory().asSlice(message.start(), message.length()))
                < 0;
    }

    private void check(boolean intact) {
        tally.corrupt += intact ? 0 : 1;
    }

    /** The counter only ever goes up by one, so too much means that an atomic ran twice, and too little that one did not run. */
    private void checkCounter(long found, long expected) {
        tally.duplicated += found > expected ? 1 : 0;
        tally.lost += found < expected ? 1 : 0;
    }

    boolean hasFailed() {
        return failed;
    }

    boolean isSettled() {
        return failed || (completions.isSettled() && arrivals.isSettled());
    }

    /** Counts what never turned up. */
    void closeBooks() {
        long unfinished =
                IntStream.range(0, slots.length).filter(slot -> !isFree(slot)).count();
        tally.lost += unfinished;
        if (unfinished == 0) {
            checkCounter(counterRegion.memory().get(JAVA_LONG, 0), counter);
        }
    }
}
