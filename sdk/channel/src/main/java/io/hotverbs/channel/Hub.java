package io.hotverbs.channel;

import io.hotverbs.channel.internal.Daemons;
import io.hotverbs.channel.protocol.QueueGroup;
import io.hotverbs.channel.protocol.RcConnection;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.OutOfLine;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Takes the completions of a {@link QueueGroup} to their streams. A thread that waits for one of the streams does that itself,
 * and so is woken by the link directly. While none waits, the hub's own thread does it, the <i>caretaker</i>.
 */
final class Hub {
    /** The caretaker takes over when callers have stayed away for this long. */
    private static final long STANDBY_NS = 5_000_000;

    /** A device that is parked, or cannot wake a thread, is polled this often. */
    private static final long POLL_INTERVAL_NS = 200_000;

    final SharedDevice shared;
    final Watchdog watchdog;

    /** How many expect news of its streams without polling. */
    private final AtomicInteger listeners = new AtomicInteger();

    private final @Nullable CompletionChannel events;
    private final QueueGroup group;
    private final AtomicReferenceArray<@Nullable Carrier> carriers;
    private final CompletionHandler dispatcher = completion -> OutOfLine.run(Hub::dispatch, this, completion);
    private final ReentrantLock polling = new ReentrantLock();
    private final Turns turns = new Turns();
    private final Waiter caretaker;

    /** Only the leader uses it. */
    private boolean isArmed;

    private volatile boolean hadCaller;
    private volatile boolean needsLeader;
    private volatile boolean caretakerSleeps;
    private volatile boolean closed;

    Hub(SharedDevice shared, int wantedSeats) {
        this.shared = shared;
        events = shared.device.supports(Capability.COMPLETION_CHANNELS)
                ? shared.context.createCompletionChannel()
                : null;
        QueueGroup made = null;
        try {
            group = made = new QueueGroup(shared.context, events, wantedSeats);
            carriers = new AtomicReferenceArray<>(group.seats);
            watchdog = new Watchdog(carriers, shared.peerProbes, this::drain);
            Thread thread = Daemons.unstarted("hotverbs-channels-" + shared.device.name(), this::takeCare);
            caretaker = new Waiter(thread, Waiter.Rank.CARETAKER, () -> false, this);
            thread.start();
        } catch (RuntimeException | OutOfMemoryError refusal) {
            if (made != null) {
                made.close();
            }
            if (events != null) {
                events.close();
            }
            throw refusal;
        }
    }

    /** Returns a new connection for a stream, or null if there is no room. */
    @Nullable
    Carrier tryCarrier(ResumableStream stream) {
        RcConnection connection = closed ? null : group.tryConnection();
        if (connection == null) {
            return null;
        }
        var carrier = new Carrier(this, connection, stream);
        carriers.set(connection.seat, carrier);
        return carrier;
    }

    int seats() {
        return group.seats;
    }

    void remove(Carrier carrier) {
        carriers.set(carrier.connection.seat, null);
    }

    private void dispatch(Completion completion) {
        Carrier carrier = carriers.get(QueueGroup.seatOf(completion));
        if (carrier != null) {
            carrier.stream.onCompletion(carrier, completion);
        }
    }

    /** Takes some completions, unless another thread is doing that. The caller must hold no stream's lock. */
    void poll() {
        noteCaller();
        if (polling.tryLock()) {
            var _ = pollAndUnlock();
        }
    }

    private int pollInTurn() {
        polling.lock();
        return pollAndUnlock();
    }

    private int pollAndUnlock() {
        try {
            return closed ? 0 : OutOfLine.call(QueueGroup::poll, group, dispatcher);
        } catch (VerbsException failure) {
            fail(failure);
            return 0;
        } finally {
            polling.unlock();
        }
    }

    /** Takes the completions that are in the queue now. */
    void drain() {
        for (int polls = 0; polls <= group.seats && pollInTurn() > 0; polls++) {
            // Each poll can take as many as one seat has.
        }
    }

    private void noteCaller() {
        if (!hadCaller) {
            hadCaller = true;
        }
    }

    /** Leads until the waiter is signalled or relieved, or until the timeout. Returns false if it must sleep as a follower. */
    boolean tryLead(Waiter waiter, long timeoutNs) {
        Waiter leader = turns.enter(waiter);
        if (!waiter.equals(leader)) {
            if (leader != null && leader.rank.compareTo(waiter.rank) < 0 && !leader.isRelieved) {
                leader.isRelieved = true;
                wakeLeader(leader);
            }
            return false;
        }
        long startNs = System.nanoTime();
        for (long leftNs = timeoutNs;
                leadsOn(waiter) && leftNs > 0;
                leftNs = timeoutNs - (System.nanoTime() - startNs)) {
            if (pollInTurn() == 0 && !waiter.isSignalled) {
                OutOfLine.run(Hub::awaitCompletion, this, Duration.ofNanos(leftNs));
            }
        }
        if (waiter.isRelieved && !waiter.isSignalled && !waiter.equals(caretaker)) {
            leave(waiter);
        }
        return true;
    }

    private boolean leadsOn(Waiter waiter) {
        boolean isNeeded = !waiter.equals(caretaker) || (!closed && (!hadCaller || listeners.get() > 0));
        return isNeeded && !waiter.isSignalled && !waiter.isRelieved && !waiter.thread.isInterrupted();
    }

    /** Waits for the queue's event and arms it again, or only arms it. A poll must follow. */
    private void awaitCompletion(Duration timeout) {
        try {
            if (events == null || closed || (!isArmed && isParked())) {
                LockSupport.parkNanos(POLL_INTERVAL_NS);
            } else if (!isArmed || events.await(timeout).isPresent()) {
                isArmed = false;
                if (!isParked()) {
                    group.completions.arm();
                    isArmed = true;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (VerbsException failure) {
            if (failure.errno() != Errno.EINTR) {
                fail(failure);
            }
        }
    }

    /** Arming would block then. */
    private boolean isParked() {
        return shared.device.state() == DeviceState.PARKED;
    }

    void signal(Waiter waiter) {
        boolean isLeading = turns.signal(waiter);
        if (waiter.thread.equals(Thread.currentThread())) {
            return;
        }
        if (isLeading) {
            wakeLeader(waiter);
        } else {
            LockSupport.unpark(waiter.thread);
        }
    }

    private void wakeLeader(Waiter leader) {
        if (events == null) {
            LockSupport.unpark(leader.thread);
        } else {
            events.wakeup();
        }
    }

    void leave(Waiter waiter) {
        Waiter heir = turns.leave(waiter);
        if (heir != null) {
            LockSupport.unpark(heir.thread);
        }
        if (!waiter.equals(caretaker)) {
            noteCaller();
            if (caretakerSleeps || (heir == null && turns.leader() == null && listeners.get() > 0)) {
                caretakerSleeps = false;
                LockSupport.unpark(caretaker.thread);
            }
        }
    }

    void countListeners(int change) {
        listeners.addAndGet(change);
        if (change > 0) {
            attend();
        }
    }

    /** Ends the caretaker's standby, because a stream has work left that no caller will wait for. */
    void attend() {
        if (turns.leader() == null && !needsLeader) {
            needsLeader = true;
            LockSupport.unpark(caretaker.thread);
        }
    }

    private void takeCare() {
        while (!closed) {
            try {
                leadOrStandBy(watchdog.tick(System.nanoTime(), shared.seats()));
            } catch (OutOfMemoryError _) {
                // The other streams need it all the same.
            }
            var _ = Thread.interrupted();
        }
    }

    private void leadOrStandBy(long untilTickNs) {
        boolean wasQuiet = !hadCaller;
        boolean leads = wasQuiet || needsLeader || listeners.get() > 0;
        hadCaller = needsLeader = false;
        try {
            if (leads && tryLead(caretaker, untilTickNs)) {
                return;
            }
        } finally {
            if (caretaker.equals(turns.leader())) {
                leave(caretaker);
            }
        }
        Waiter leader = turns.leader();
        if (leads && (leader == null || leader.rank == Waiter.Rank.VIRTUAL)) {
            // The thread whose turn it is may be waiting for a carrier.
            drain();
        }
        caretakerSleeps = wasQuiet && leader != null && !leader.isRelieved;
        LockSupport.parkNanos(caretakerSleeps && !hadCaller ? untilTickNs : Math.min(untilTickNs, STANDBY_NS));
        caretakerSleeps = false;
    }

    /** Breaks all its connections, because the device has been lost or given back. */
    private void fail(VerbsException failure) {
        shared.forget();
        close();
        for (int seat = 0; seat < carriers.length(); seat++) {
            Carrier carrier = carriers.get(seat);
            if (carrier != null) {
                carrier.stream.onBroken(carrier, failure.reason());
            }
        }
    }

    /** Ends the caretaker. The queues are closed with the context. */
    void close() {
        closed = true;
        LockSupport.unpark(caretaker.thread);
    }
}
