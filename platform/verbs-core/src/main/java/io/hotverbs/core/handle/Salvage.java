package io.hotverbs.core.handle;

import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sorts the objects of a failed provider into those that can be carried on, and the <em>suspects</em>, which cannot. It is used under
 * all gates. {@link #examine} calls the failed drivers, so it may throw or be left behind, and changes nothing in the core.
 */
public final class Salvage {
    private static final int ENTRIES_PER_POLL = 64;

    private final List<DriverHandle> handles;
    private final Set<DriverHandle> suspects = new HashSet<>();
    private final Map<CompletionQueueHandle, List<CompletionEntry>> drained = new LinkedHashMap<>();

    public Salvage(List<DriverHandle> handles) {
        this.handles = handles;
    }

    public Salvage trustNothing() {
        suspects.addAll(handles);
        return this;
    }

    /** Returns the handles to take a checkpoint of. A real card keeps even its suspects, and only flushes them. */
    public List<DriverHandle> examine() {
        List<DriverHandle> intact = handles.stream().filter(Salvage::isIntact).toList();
        suspects.addAll(handles);
        intact.stream().filter(handle -> !handle.isSuspect).forEach(suspects::remove);
        do {
            spreadSuspicion();
        } while (!drainQueuesOfSuspects());
        // A suspect that is in order can still give back what it holds of the card, which the other pairs may need.
        if (!suspects.containsAll(pairs().toList())) {
            intact.stream()
                    .filter(handle -> handle instanceof QueuePairHandle && isReplaced(handle))
                    .forEach(pair -> pair.failedObject().close());
        }
        return handles.stream().filter(handle -> !isReplaced(handle)).toList();
    }

    private static boolean isIntact(DriverHandle handle) {
        return !handle.shard.fence.isClosed()
                && (!handle.shard.hasThrown || handle.failedObject().isIntact());
    }

    private boolean isReplaced(DriverHandle handle) {
        return suspects.contains(handle) && !handle.rings.isOnRealCard();
    }

    private Stream<QueuePairHandle> pairs() {
        return handles.stream().filter(QueuePairHandle.class::isInstance).map(QueuePairHandle.class::cast);
    }

    /** Nobody can say which receives a suspect has taken from a shared queue, nor whose completions a suspect queue has lost. */
    private void spreadSuspicion() {
        for (int pass = 0; pass < 2; pass++) {
            pairs().forEach(pair -> {
                if (pair.queues.all().stream().anyMatch(suspects::contains)) {
                    suspects.add(pair);
                }
                if (suspects.contains(pair) && pair.queues.shared() != null && isReplaced(pair)) {
                    suspects.add(pair.queues.shared());
                }
            });
        }
    }

    /** The entries of a suspect would mean nothing to the next driver. Returns false if a queue has become a suspect itself. */
    private boolean drainQueuesOfSuspects() {
        int before = suspects.size();
        pairs().filter(this::isReplaced)
                .flatMap(pair -> Stream.of(pair.queues.sends(), pair.queues.receives()))
                .filter(queue -> !suspects.contains(queue) && !drained.containsKey(queue))
                .forEach(this::drain);
        return suspects.size() == before;
    }

    private void drain(CompletionQueueHandle queue) {
        List<CompletionEntry> entries = new ArrayList<>();
        drained.put(queue, entries);
        try {
            for (int count = 1; count > 0; ) {
                var polled = Stream.generate(CompletionEntry::new)
                        .limit(ENTRIES_PER_POLL)
                        .toArray(CompletionEntry[]::new);
                count = ((DriverCompletionQueue) queue.failedObject()).poll(polled, polled.length);
                entries.addAll(Arrays.asList(polled).subList(0, Math.max(0, count)));
                if (entries.size() > queue.capacity()) {
                    throw new IllegalStateException(queue + " has more entries than fit in it");
                }
            }
        } catch (RuntimeException | Error _) {
            // Their requests are flushed instead.
            entries.clear();
            suspects.add(queue);
        }
    }

    /** Hands the outcome to the handles. */
    public void apply() {
        suspects.forEach(handle -> handle.isSuspect = true);
        drained.forEach(CompletionQueueHandle::keepDrained);
    }
}
