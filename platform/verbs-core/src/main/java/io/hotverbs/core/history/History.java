package io.hotverbs.core.history;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.jfr.FlightRecorder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the latest swaps, also in a file, and tells the log, Flight Recorder and the listeners of each. It is thread-safe. */
public final class History {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final int MOST_RECORDS = 1000;

    public final Set<SwapListener> listeners = ConcurrentHashMap.newKeySet();
    private final Deque<SwapRecord> records = new ArrayDeque<>();

    private final SwapLog log;
    private int linesInLog;

    public History(Path file) {
        log = new SwapLog(file);
        log.read().forEach(this::remember);
    }

    private void remember(SwapRecord swap) {
        if (records.size() == MOST_RECORDS) {
            records.removeFirst();
        }
        records.add(swap);
        linesInLog++;
    }

    public void add(SwapRecord swap) {
        synchronized (records) {
            remember(swap);
            if (linesInLog > 2 * MOST_RECORDS) {
                log.replaceWith(records);
                linesInLog = records.size();
            } else {
                log.append(swap);
            }
        }
        if (swap.failure() == null) {
            LOG.info(
                    "{} moved from {} to {} ({}), pausing for {} us",
                    swap.device(),
                    requireNonNullElse(swap.from(), "no provider"),
                    swap.to(),
                    swap.cause(),
                    swap.pause().toNanos() / 1000);
        } else if (swap.cause() != SwapRecord.Cause.FAULT) {
            // The other failures reach a caller, or show as the device's state.
            String message =
                    swap.device() + " was not swapped to " + swap.to() + " (" + swap.cause() + "): " + swap.failure();
            if (swap.cause() == SwapRecord.Cause.ARRIVAL || swap.cause() == SwapRecord.Cause.FIRST_MATCH) {
                LOG.warn(PlainText.of(message));
            } else {
                LOG.info(PlainText.of(message));
            }
        }
        if (FlightRecorder.isInitialized()) {
            SwapEvent.commit(swap);
        }
        listeners.forEach(listener -> listener.onSwap(swap));
    }

    public List<SwapRecord> records() {
        synchronized (records) {
            return List.copyOf(records);
        }
    }
}
