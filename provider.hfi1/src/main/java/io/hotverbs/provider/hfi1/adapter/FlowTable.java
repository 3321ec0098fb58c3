package io.hotverbs.provider.hfi1.adapter;

import io.hotverbs.transport.tid.ReceiveContext;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.wire.opa.FlowPsn;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A context's hardware flows, each of which checks the numbers of one stream of data packets. */
final class FlowTable {

    static final int MOST_FLOWS = 32;
    static final int RANDOM = -1;

    private static final long EXPECTED_PSN = Integer.MAX_VALUE;
    private static final long VALID = 1L << 32;
    private static final long SUPPRESS_HEADERS = 1L << 33;
    private static final long KEEP_AFTER_SEQUENCE_ERROR = 1L << 34;
    private static final long KEEP_HEADER_ON_GENERATION_ERROR = 1L << 35;
    private static final long SEQUENCE_MISMATCH = 1L << 37;
    private static final long GENERATION_MISMATCH = 1L << 38;
    private static final long FREE = FlowPsn.of(FlowPsn.UNUSED, 0);

    /** An entry of 0 has never been used, and is as good as a free one. */
    private final long[] entries;

    /** The generation that each flow has or gets next, plus 1, so that 0 means none yet. */
    private final long[] generations;

    private final int firstGeneration;

    FlowTable(Rings memory, int context, int flows, int firstGeneration) {
        entries = memory.words("flows of context " + context, flows);
        generations = memory.words("generations of context " + context, flows);
        this.firstGeneration = firstGeneration;
    }

    int take(int preferred, long seed) {
        int flow = preferred == ReceiveContext.NO_FLOW || isHeld(preferred) ? lowestFree() : preferred;
        if (flow != ReceiveContext.NO_FLOW) {
            if (generations[flow] == 0) {
                remember(
                        flow,
                        firstGeneration == RANDOM
                                ? new SplittableRandom(seed + flow).nextInt(FlowPsn.UNUSED)
                                : firstGeneration);
            }
            program(flow, remembered(flow));
        }
        return flow;
    }

    boolean hasBeenUsed() {
        return LongStream.of(generations).anyMatch(generation -> generation != 0);
    }

    private int lowestFree() {
        for (int flow = 0; flow < entries.length; flow++) {
            if (!isHeld(flow)) {
                return flow;
            }
        }
        return ReceiveContext.NO_FLOW;
    }

    private boolean isHeld(int flow) {
        return has(flow, VALID);
    }

    /** The remembered generation only ever goes forward, so that no stale packet finds its own come round again. */
    void program(int flow, int generation) {
        entries[flow] = FlowPsn.of(generation, 0)
                | VALID
                | SUPPRESS_HEADERS
                | KEEP_AFTER_SEQUENCE_ERROR
                | KEEP_HEADER_ON_GENERATION_ERROR;
        if (generation == FlowPsn.nextGeneration(remembered(flow))) {
            remember(flow, generation);
        }
    }

    void release(int flow) {
        entries[flow] = FREE;
        remember(flow, FlowPsn.nextGeneration(remembered(flow)));
    }

    private int remembered(int flow) {
        return (int) generations[flow] - 1;
    }

    private void remember(int flow, int generation) {
        generations[flow] = generation + 1L;
    }

    int expectedPsn(int flow) {
        return (int) (entries[flow] & EXPECTED_PSN);
    }

    boolean suppressesHeaders(int flow) {
        return has(flow, SUPPRESS_HEADERS);
    }

    boolean keepsAfterSequenceError(int flow) {
        return has(flow, KEEP_AFTER_SEQUENCE_ERROR);
    }

    boolean keepsHeaderOnGenerationError(int flow) {
        return has(flow, KEEP_HEADER_ON_GENERATION_ERROR);
    }

    private boolean has(int flow, long bit) {
        return flow < entries.length && (entries[flow] & bit) != 0;
    }

    boolean checkGeneration(int flow, int psn) {
        if (!isHeld(flow)) {
            return false;
        }
        boolean same = FlowPsn.generation(psn) == FlowPsn.generation(expectedPsn(flow));
        entries[flow] |= same ? 0 : GENERATION_MISMATCH;
        return same;
    }

    boolean isNext(int flow, int psn) {
        return (entries[flow] & (SEQUENCE_MISMATCH | EXPECTED_PSN)) == psn;
    }

    /** Moves on if the packet is the next. From the first that is not, the flow stands still until it is programmed. */
    void count(int flow, int psn) {
        entries[flow] = isNext(flow, psn) ? entries[flow] + 1 : entries[flow] | SEQUENCE_MISMATCH;
    }

    List<RingView.Entry> heldFlows() {
        return IntStream.range(0, entries.length)
                .filter(this::isHeld)
                .mapToObj(this::describe)
                .toList();
    }

    private RingView.Entry describe(int flow) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("flow_expects", FlowPsn.toString(expectedPsn(flow)));
        fields.put("sequence_mismatch", Boolean.toString((entries[flow] & SEQUENCE_MISMATCH) != 0));
        fields.put("generation_mismatch", Boolean.toString((entries[flow] & GENERATION_MISMATCH) != 0));
        return new RingView.Entry(flow, HexFormat.of().toHexDigits(Long.reverseBytes(entries[flow])), fields);
    }
}
