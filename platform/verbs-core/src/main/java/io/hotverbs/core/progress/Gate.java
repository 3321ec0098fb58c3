package io.hotverbs.core.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A shard's data lock, and so also a gate that a swap closes. Holds are short and seldom contended, so it is
 * taken with one compare-and-set and given back with a plain store. It is not reentrant, and any thread may open it.
 */
public final class Gate implements Guard {
    private static final int SPINS = 256;
    private static final int VIRTUAL_SPINS = 4 * SPINS;
    private static final int YIELDS = 16;
    private static final long NAP_NS = 20_000;

    /** How long a busy thread may keep coming back to the gate while another waits. */
    private static final long TURN_NS = 50_000;

    private static final long FIRST_LOOK_NS = 250;
    private static final long LONGEST_LOOK_NS = 10_000;

    private static final VarHandle HELD;
    private static final VarHandle WORK_DONE;

    static {
        try {
            HELD = MethodHandles.lookup().findVarHandle(Gate.class, "held", boolean.class);
            WORK_DONE = MethodHandles.lookup().findVarHandle(Gate.class, "workDone", int.class);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("the fields of Gate", impossible);
        }
    }

    /** Threads that find the gate closed queue on this lock, so that only the first of them spins. */
    private final ReentrantLock line = new ReentrantLock();

    private volatile boolean held;

    /**
     * Whether the first in line keeps others out, lest one that polls in a loop starve it. It does not while it waits for a core, unless
     * it has waited long. Otherwise all threads would queue, and each pass would cost a switch of threads.
     */
    private volatile boolean wanted;

    /** Counts the times that a holder has sent or received something. */
    private int workDone;

    /** Whether another thread got work done during the last wait for a turn. A short pause of the holder then does not end its turn. */
    private boolean isShared;

    /** A lock that the holder has taken as well, and that is opened together with this one. */
    private @Nullable Gate inner;

    final Disputes disputes = new Disputes();

    /** The thread that has closed it last, or null if that was not for the data path. */
    private @Nullable Thread holder;

    volatile boolean isControlCall;

    /** Counts the times that it has been closed. */
    private int passes;

    /** Closes it for the data path, on which threads take turns. */
    public void lock() {
        if (!tryLock()) {
            waitInLine(true);
            noteHolder(Thread.currentThread());
        }
    }

    @Override
    public void lockAtOnce() {
        if (!tryClose()) {
            waitInLine(false);
        }
        noteHolder(null);
    }

    /** Closes {@code other} too, until this one opens. It must be the same gate each time. */
    void alsoHold(Gate other) {
        if (inner == null) {
            other.lockAtOnce();
            inner = other;
        }
    }

    /** As {@link #lock}, unless that would mean waiting. */
    boolean tryLock() {
        if (!tryClose()) {
            return false;
        }
        noteHolder(Thread.currentThread());
        return true;
    }

    private boolean tryClose() {
        return !wanted && HELD.compareAndSet(this, false, true);
    }

    @SuppressWarnings("ReferenceEquality") // with G1, storing the same reference again would cost a barrier
    private void noteHolder(@Nullable Thread thread) {
        passes++;
        if (holder != thread) {
            holder = thread;
        }
    }

    /** Runs a control verb's call to the driver so that the watchdog sees it. Its thread has other locks too, so it cannot be evicted. */
    <T> T watching(Supplier<T> call) {
        if (holder != null) {
            return call.get();
        }
        isControlCall = true;
        noteHolder(Thread.currentThread());
        try {
            return call.get();
        } finally {
            noteHolder(null);
            isControlCall = false;
        }
    }

    /** Returns the stay of the thread that has it closed for the data path or a watched call, if there is one. Any thread may ask. */
    Optional<Hold> holdOf(Shard shard) {
        int pass = passes;
        return held ? Optional.ofNullable(holder).map(thread -> new Hold(shard, thread, pass)) : Optional.empty();
    }

    boolean isStillIn(int pass) {
        return held && passes == pass;
    }

    /** Returns whether the gate was taken from this thread while it hung. It must then change nothing, and unlock as usual. */
    public boolean hasEvictedCaller() {
        return disputes.areOpen && disputes.isEvicted(Thread.currentThread());
    }

    @Override
    public void unlock() {
        if (!disputes.areOpen || disputes.settle()) {
            open();
        }
    }

    private void open() {
        if (inner != null) {
            HELD.setRelease(inner, false);
            inner = null;
        }
        HELD.setRelease(this, false);
    }

    /** Notes that the holder has sent or received something, so that it may finish its turn. */
    void onWorkDone() {
        WORK_DONE.setOpaque(this, workDone + 1);
    }

    @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this very core
    private void waitInLine(boolean takesTurns) {
        if (Thread.currentThread().isVirtual()) {
            waitOutOfLine();
            return;
        }
        line.lock();
        try {
            if (takesTurns) {
                letHolderFinishItsTurn();
            }
            wanted = true;
            for (long attempt = 0; held || !HELD.compareAndSet(this, false, true); attempt++) {
                if (attempt < SPINS) {
                    Thread.onSpinWait();
                } else if (attempt < SPINS + YIELDS) {
                    wanted = !takesTurns;
                    Thread.yield();
                } else {
                    wanted = true;
                    LockSupport.parkNanos(NAP_NS);
                }
            }
            wanted = false;
        } finally {
            line.unlock();
        }
    }

    /** A virtual thread that pauses may get no carrier for seconds. If it had a place in the line, nobody could pass meanwhile. */
    private void waitOutOfLine() {
        for (long attempt = 0; held || !tryClose(); attempt++) {
            if (attempt < VIRTUAL_SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(NAP_NS);
                attempt = 0;
            }
        }
    }

    /**
     * Waits for up to a turn while another thread keeps getting work done. Each change of threads moves the shard's state to another
     * core's cache, which takes longer than several posts. A holder that only polls an empty queue gets no turn.
     */
    private void letHolderFinishItsTurn() {
        int first = (int) WORK_DONE.getOpaque(this);
        int seen = first;
        int before;
        long lookNs = isShared ? LONGEST_LOOK_NS : FIRST_LOOK_NS;
        long startNs = System.nanoTime();
        long nowNs = startNs;
        do {
            for (long untilNs = nowNs + lookNs; nowNs - untilNs < 0; nowNs = System.nanoTime()) {
                Thread.onSpinWait();
            }
            lookNs = Math.min(2 * lookNs, LONGEST_LOOK_NS);
            before = seen;
            seen = (int) WORK_DONE.getOpaque(this);
        } while (seen != before && nowNs - startNs < TURN_NS);
        isShared = seen != first;
    }
}
