package io.hotverbs.core.progress;

import io.hotverbs.core.driver.Fence;
import io.hotverbs.verbs.internal.OutOfLine;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One thread's stay in a shard on the data path, as a watchdog sees it from outside. A thread may stay long without the provider being
 * at fault: it may wait for a core or the collector, or be in the link.
 */
public final class Hold {
    private static final String CORE = "io.hotverbs.core.";
    private static final long UNKNOWN = -1;

    private final Shard shard;
    private final Thread holder;
    private final int pass;
    private long cpuAtMarkNs = UNKNOWN;

    Hold(Shard shard, Thread holder, int pass) {
        this.shard = shard;
        this.holder = holder;
        this.pass = pass;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hold that && shard.equals(that.shard) && pass == that.pass;
    }

    @Override
    public int hashCode() {
        return pass;
    }

    public boolean goesOn() {
        return shard.gate.isStillIn(pass);
    }

    /** Starts counting the thread's processor time. */
    public void mark() {
        cpuAtMarkNs = cpuNs();
    }

    private long cpuNs() {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(holder.threadId());
    }

    /** Returns whether the thread waits for something in the provider, which a driver never may. */
    public boolean isBlocked() {
        return holder.getState() != Thread.State.RUNNABLE && placeInProvider().isPresent();
    }

    /** Returns whether the thread has computed for this long since the {@link #mark}, and is in the provider. */
    public boolean hasComputed(Duration time) {
        return shard.fence.enclosesLink() && hasUsed(time) && placeInProvider().isPresent();
    }

    private boolean hasUsed(Duration time) {
        return cpuAtMarkNs != UNKNOWN && cpuNs() - cpuAtMarkNs >= time.toNanos();
    }

    /** Returns whether a thread that has stayed very long is more than short of a core. A virtual one does not tell. */
    public boolean isStuck(Duration computing) {
        StackTraceElement[] stack = holder.getStackTrace();
        return holder.getState() != Thread.State.RUNNABLE
                || cpuAtMarkNs == UNKNOWN
                || hasUsed(computing)
                || (shard.fence.enclosesLink() && stack.length > 0 && stack[0].isNativeMethod());
    }

    /** Returns the provider's innermost method that the thread is in, if this hold goes on and has not led into the link or the core. */
    private Optional<String> placeInProvider() {
        String place = null;
        for (StackTraceElement frame : holder.getStackTrace()) {
            String type = frame.getClassName();
            if (type.startsWith(CORE)) {
                return Fence.leadsToLink(frame) || !goesOn() ? Optional.empty() : Optional.ofNullable(place);
            }
            if (place == null && frame.getModuleName() == null && !type.equals(OutOfLine.class.getName())) {
                place = type + "." + frame.getMethodName();
            }
        }
        return Optional.empty();
    }

    /** Reports a hang and interrupts the thread, if that is in the provider. Returns whether it was. */
    public boolean interrupt(Duration after) {
        var found = new AtomicBoolean();
        shard.gate.disputes.open(() -> placeInProvider().ifPresent(place -> {
            found.set(true);
            shard.onHang("hung for " + after.toMillis() + " ms in " + place);
            shard.gate.disputes.interrupt(holder);
        }));
        return found.get();
    }

    /** Takes the gate from a thread that an interrupt has not freed, unless it could go on to use the card or has other locks. */
    public void evict() {
        shard.gate.disputes.open(() -> {
            if (!shard.gate.isControlCall && goesOn() && shard.fence.enclosesLink()) {
                // Closed first, so that the thread cannot be on its way into the link when it is found outside.
                shard.fence.close();
                if (placeInProvider().isPresent()) {
                    shard.gate.disputes.evict(holder);
                    shard.goOnWithout(holder);
                }
            }
        });
    }
}
