package io.hotverbs.itest.simulation;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts what really happened, since a simulation in which nothing goes wrong would pass too. */
public final class Coverage {
    private final Map<Enum<?>, Long> counts = new HashMap<>();

    /** What is counted besides each {@link Verb}, {@link Mistake}, {@link Harm}, {@link FastPath} and kind of {@link Grant}. */
    enum Event {
        PSN_WRAP,
        RECEIVER_NOT_READY,
        LINK_FULL,
        SWAP,

        /** A device had queue pairs in several shards. */
        SEVERAL_SHARDS,

        /** A queue pair made two shards into one. */
        SHARDS_JOINED,
        EMPTY_MESSAGE,
        MULTI_PACKET_MESSAGE,
        SCATTER_GATHER,
        INLINE,
        FENCE,
        UNSIGNALLED,
        READ_SAW_LATER_WRITE,
        FLUSHED_REQUEST,
        LOST_NAK,
        SHARED_RECEIVE,
        SHARED_QUEUE_RESIZE,
        COMPLETION_QUEUE_RESIZE,
        HELD_IN_SQD,
        UC_ARRIVAL,
        UD_ARRIVAL,
        UNRELIABLE_LOSS
    }

    /** What only requests of TID size can bring about. */
    enum Tid {
        TID_WRITE,
        TID_READ_PACKET,
        TID_NAK,
        TID_RESYNC,
        TID_GENERATION_WRAP
    }

    private final List<Enum<?>> expected;

    /** Expects all that a random program of this scale can bring about. */
    Coverage(Scale scale) {
        this(
                Verb.values(),
                Grant.Kind.values(),
                Mistake.values(),
                Harm.values(),
                Event.values(),
                FastPath.values(),
                scale == Scale.SMALL ? new Tid[0] : Tid.values());
    }

    Coverage(Enum<?>[]... expected) {
        this.expected = Stream.of(expected).flatMap(Arrays::stream).toList();
    }

    void count(Enum<?> what) {
        counts.merge(what, 1L, Long::sum);
    }

    void countIf(boolean happened, Enum<?> what) {
        if (happened) {
            count(what);
        }
    }

    /** Returns the names of all that has not happened yet. */
    public List<String> missing() {
        return expected.stream()
                .filter(what -> !counts.containsKey(what))
                .map(Enum::name)
                .toList();
    }

    @Override
    public String toString() {
        return expected.stream()
                .map(what -> what + " " + counts.getOrDefault(what, 0L))
                .collect(Collectors.joining(", "));
    }
}
