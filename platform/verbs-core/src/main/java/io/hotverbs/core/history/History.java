package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.jfr.FlightRecorder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the latest swaps, and tells the log, Flight Recorder and the listeners of each. It is thread-safe. */
public final class History {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final int MOST_RECORDS = 1000;

    public final Set<SwapListener> listeners = ConcurrentHashMap.newKeySet();
    private final Deque<SwapRecord> records = new ArrayDeque<>();

    public void add(SwapRecord swap) {
        synchronized (records) {
            if (records.size() == MOST_RECORDS) {
                records.removeFirst();
            }
            records.add(swap);
        }
        if (swap.failure() == null) {
            LOG.info(
                    "{} moved from {} to {} ({}), pausing for {} us",
                    swap.device(),
                    swap.from(),
                    swap.to(),
                    swap.cause(),
                    swap.pause().toNanos() / 1000);
        } else {
            // The other failures reach a caller, or show as the device's state.
            String message =
                    swap.device() + " was not swapped to " + swap.to() + " (" + swap.cause() + "): " + swap.failure();
            if (swap.cause() == SwapRecord.Cause.ARRIVAL || swap.cause() == SwapRecord.Cause.FIRST_MATCH) {
                LOG.warn(message);
            } else {
                LOG.info(message);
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
