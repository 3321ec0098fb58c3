package io.hotverbs.nio.select;

import io.hotverbs.channel.internal.PolledChannel;
import io.hotverbs.channel.internal.WaitSet;
import io.hotverbs.verbs.internal.OutOfLine;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a selector's ready keys, in a time that does not depend on the idle ones. It looks only at those that the JDK's selector
 * reports, that have changed, or that were ready last time.
 *
 * <p>A thread cannot sleep on a link and in the JDK's selector at once. With keys of both kinds it sleeps in the JDK's, where
 * news from verbs costs a second wake-up. But while only verbs has had traffic, it first waits on the link for a moment.
 */
final class Scanner {
    private static final long MOMENT_NS = 2_000_000;

    /** For this long after one of the JDK's channels was ready, none is kept waiting for a moment. */
    private static final long JDK_TRAFFIC_NS = 100_000_000;

    private enum Sleep {
        NONE,
        ON_LINK,
        IN_JDK
    }

    private final Selector jdk;
    private final Queue<MixedKey> changed = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private volatile Sleep sleep = Sleep.NONE;
    private volatile @Nullable WaitSet waitSet;

    // Only the selecting thread uses these.
    private final List<MixedKey> found = new ArrayList<>();
    private final Consumer<SelectionKey> onJdkReady = this::onJdkReady;
    private int members;
    private long jdkTrafficNs = System.nanoTime() - JDK_TRAFFIC_NS;

    Scanner(Selector jdk) {
        this.jdk = jdk;
    }

    /** Any thread may call this and the next three. */
    void add(MixedKey key) throws IOException {
        SelectableChannel channel = key.source.jdkChannel();
        boolean isJdks = channel.equals(key.channel());
        Selector own = isJdks ? jdk.provider().openSelector() : null;
        try {
            key.lastKey = own == null ? null : channel.register(own, 0);
            key.jdkKey = key.source.byteChannel() == null ? channel.register(jdk, 0, key) : null;
        } catch (IOException | RuntimeException failure) {
            if (own != null) {
                own.close();
                throw failure;
            } else if (!(failure instanceof ClosedChannelException)) {
                throw failure;
            }
            // The channel underneath has failed to connect, which its user is still to learn.
        }
    }

    void enqueue(MixedKey key) {
        if (!key.isQueued.getAndSet(true)) {
            changed.add(key);
        }
    }

    /** Has a sleeping thread look at the queued keys. */
    void endSleep() {
        Sleep now = sleep;
        WaitSet set = waitSet;
        if (now == Sleep.ON_LINK && set != null) {
            set.wake();
        } else if (now == Sleep.IN_JDK) {
            jdk.wakeup();
        }
    }

    /** Ends the present {@link #find}, or else the next. */
    void wakeup() {
        if (!isWoken.getAndSet(true)) {
            endSleep();
        }
    }

    /** Returns the ready keys, after waiting for one. {@link #forgetFound} must follow. */
    List<MixedKey> find(long timeoutNs) throws IOException {
        long startNs = timeoutNs == 0 ? 0 : System.nanoTime();
        WaitSet set = waitSet;
        if (set != null) {
            set.poll();
        }
        examineChanged();
        if ((members > 0 || isOver(timeoutNs)) && !jdk.keys().isEmpty()) {
            jdk.selectNow(onJdkReady);
        }
        for (long leftNs = timeoutNs; !isOver(leftNs); leftNs = timeoutNs - (System.nanoTime() - startNs)) {
            sleep(leftNs, startNs);
            examineChanged();
        }
        isWoken.set(false);
        return found;
    }

    private boolean isOver(long leftNs) {
        return leftNs <= 0
                || !found.isEmpty()
                || isWoken.get()
                || Thread.currentThread().isInterrupted();
    }

    private void sleep(long leftNs, long startNs) throws IOException {
        WaitSet set = members == 0 ? null : waitSet;
        long onLinkNs = set == null ? 0 : jdk.keys().isEmpty() ? leftNs : Math.min(leftNs, momentLeft(startNs));
        sleep = onLinkNs > 0 ? Sleep.ON_LINK : Sleep.IN_JDK;
        try {
            boolean hasNews = isWoken.get() || !changed.isEmpty();
            if (set != null && onLinkNs > 0) {
                set.await(hasNews ? 0 : onLinkNs);
            } else if (hasNews) {
                jdk.selectNow(onJdkReady);
            } else {
                sleepInJdk(leftNs, set);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            sleep = Sleep.NONE;
        }
    }

    private long momentLeft(long startNs) {
        return startNs - jdkTrafficNs < JDK_TRAFFIC_NS ? 0 : startNs + MOMENT_NS - System.nanoTime();
    }

    private void sleepInJdk(long timeoutNs, @Nullable WaitSet set) throws IOException {
        if (set == null) {
            jdk.select(onJdkReady, Observers.toMillis(timeoutNs));
            return;
        }
        set.goAway();
        try {
            jdk.select(onJdkReady, Observers.toMillis(timeoutNs));
        } finally {
            set.comeBack();
        }
    }

    private void onJdkReady(SelectionKey jdkKey) {
        try {
            note((MixedKey) jdkKey.attachment(), jdkKey.readyOps());
        } catch (CancelledKeyException _) {
            // Another thread has closed the channel.
        }
        if (members > 0) {
            jdkTrafficNs = System.nanoTime();
        }
    }

    private void examineChanged() {
        for (MixedKey key = changed.poll(); key != null; key = changed.poll()) {
            key.isQueued.set(false);
            OutOfLine.run(Scanner::examine, this, key);
        }
    }

    private void examine(MixedKey key) {
        if (!key.isValid()) {
            return;
        }
        PolledChannel byteChannel = key.member == null ? key.source.byteChannel() : null;
        if (byteChannel != null) {
            moveToVerbs(key, byteChannel);
        }
        SelectionKey jdkKey = key.jdkKey;
        try {
            if (jdkKey != null) {
                jdkKey.interestOps(key.source.jdkOps(key.wantedOps()));
            }
        } catch (CancelledKeyException _) {
            // The JDK's channel has closed itself, as after a failure to connect.
        }
        note(key, key.member == null ? 0 : key.member.readyOps(key.wantedOps()));
    }

    private void moveToVerbs(MixedKey key, PolledChannel byteChannel) {
        SelectionKey jdkKey = key.jdkKey;
        if (jdkKey != null) {
            jdkKey.cancel();
            key.jdkKey = null;
        }
        WaitSet set = waitSet;
        if (set == null) {
            waitSet = set = byteChannel.newWaitSet();
        }
        key.member = set.add(byteChannel, key.onChanged);
        members++;
    }

    private void note(MixedKey key, int watchedOps) {
        int readyOps = key.source.readyOps(key.wantedOps(), watchedOps);
        if (readyOps != 0 && key.foundOps == 0) {
            found.add(key);
        }
        key.foundOps |= readyOps;
    }

    /** They may still be ready, so the next {@link #find} looks at them again. */
    void forgetFound() {
        for (int i = 0; i < found.size(); i++) {
            found.get(i).foundOps = 0;
            enqueue(found.get(i));
        }
        found.clear();
    }

    /** Has the JDK's selector let go of their channels, which can then be closed or registered anew. */
    void dropCancelledJdkKeys() throws IOException {
        if (!jdk.keys().isEmpty()) {
            jdk.selectNow(_ -> {});
        }
    }

    void remove(MixedKey key) {
        if (key.member != null) {
            key.member.remove();
            key.member = null;
            members--;
        }
    }

    void close() throws IOException {
        jdk.close();
    }
}
