package io.hotverbs.nio.select;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.internal.OutOfLine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves channels on verbs together with the JDK's own. It keeps the key sets and the locks, and a {@link Scanner} finds what is ready. */
public final class MixedSelector extends AbstractSelector {
    private final Scanner scanner;
    private final Set<SelectionKey> keys = ConcurrentHashMap.newKeySet();
    private final Set<SelectionKey> unmodifiableKeys = Collections.unmodifiableSet(keys);
    private final SelectedKeys selected = new SelectedKeys();
    private boolean isSelecting;

    /** It owns {@code jdkSelector}. */
    public MixedSelector(SelectorProvider provider, Selector jdkSelector) {
        super(provider);
        scanner = new Scanner(jdkSelector);
    }

    @Override
    protected SelectionKey register(AbstractSelectableChannel channel, int ops, @Nullable Object attachment) {
        requireOpen();
        var key = new MixedKey(this, channel, ops);
        key.attach(attachment);
        try {
            scanner.add(key);
        } catch (ClosedChannelException closed) {
            throw MixedSelector.<RuntimeException>undeclared(closed);
        } catch (IOException noDescriptor) {
            throw new UncheckedIOException(noDescriptor);
        }
        keys.add(key);
        if (!isOpen()) {
            keys.remove(key);
            key.cancel();
            throw new ClosedSelectorException();
        }
        Observers observers = key.source.observers();
        if (observers != null) {
            observers.add(key.onChanged);
        }
        enqueue(key);
        return key;
    }

    /** {@link AbstractSelectableChannel#register} declares it, but the method that it calls here does not. */
    @SuppressWarnings("unchecked")
    private static <T extends Exception> RuntimeException undeclared(ClosedChannelException closed) throws T {
        throw (T) closed;
    }

    void enqueue(MixedKey key) {
        scanner.enqueue(key);
    }

    void endSleep() {
        scanner.endSleep();
    }

    @Override
    public Set<SelectionKey> keys() {
        requireOpen();
        return unmodifiableKeys;
    }

    @Override
    public Set<SelectionKey> selectedKeys() {
        requireOpen();
        return selected;
    }

    @Override
    public int selectNow() throws IOException {
        return selectFor(0, null);
    }

    @Override
    public int selectNow(Consumer<SelectionKey> action) throws IOException {
        return selectFor(0, requireNonNull(action));
    }

    @Override
    public int select() throws IOException {
        return select(0);
    }

    @Override
    public int select(long timeoutMs) throws IOException {
        return selectFor(toNanos(timeoutMs), null);
    }

    @Override
    public int select(Consumer<SelectionKey> action, long timeoutMs) throws IOException {
        return selectFor(toNanos(timeoutMs), requireNonNull(action));
    }

    private static long toNanos(long timeoutMs) {
        if (timeoutMs < 0) {
            throw new IllegalArgumentException("the timeout must not be negative, and is " + timeoutMs);
        }
        return timeoutMs == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(timeoutMs);
    }

    private int selectFor(long timeoutNs, @Nullable Consumer<SelectionKey> action) throws IOException {
        return (int) OutOfLine.io(() -> selectAlone(timeoutNs, action));
    }

    private synchronized int selectAlone(long timeoutNs, @Nullable Consumer<SelectionKey> action) throws IOException {
        requireOpen();
        if (isSelecting) {
            throw new IllegalStateException("this thread is selecting already");
        }
        isSelecting = true;
        try {
            synchronized (selected) {
                dropCancelledKeys();
                List<MixedKey> found = scanner.find(timeoutNs);
                dropCancelledKeys();
                return report(found, action);
            }
        } finally {
            isSelecting = false;
            scanner.forgetFound();
        }
    }

    private int report(List<MixedKey> found, @Nullable Consumer<SelectionKey> action) {
        int count = 0;
        for (int i = 0; i < found.size(); i++) {
            MixedKey key = found.get(i);
            if (key.isValid() && action != null) {
                key.readyOps = key.foundOps;
                action.accept(key);
                requireOpen();
                count++;
            } else if (key.isValid() && selected.select(key, key.foundOps)) {
                count++;
            }
        }
        return count;
    }

    private void dropCancelledKeys() throws IOException {
        Set<SelectionKey> cancelled = cancelledKeys();
        List<SelectionKey> dropped;
        synchronized (cancelled) {
            if (cancelled.isEmpty()) {
                return;
            }
            dropped = List.copyOf(cancelled);
            cancelled.clear();
        }
        scanner.dropCancelledJdkKeys();
        for (SelectionKey key : dropped) {
            drop(key);
        }
    }

    private void drop(SelectionKey cancelled) throws IOException {
        var key = (MixedKey) cancelled;
        scanner.remove(key);
        Observers observers = key.source.observers();
        if (observers != null) {
            observers.remove(key.onChanged);
        }
        selected.remove(key);
        keys.remove(key);
        deregister(key);
        key.closeLastKey();
    }

    @Override
    public Selector wakeup() {
        scanner.wakeup();
        return this;
    }

    @Override
    protected void implCloseSelector() throws IOException {
        wakeup();
        synchronized (this) {
            synchronized (selected) {
                scanner.close();
                for (SelectionKey key : keys) {
                    drop(key);
                }
            }
        }
    }

    private void requireOpen() {
        if (!isOpen()) {
            throw new ClosedSelectorException();
        }
    }
}
