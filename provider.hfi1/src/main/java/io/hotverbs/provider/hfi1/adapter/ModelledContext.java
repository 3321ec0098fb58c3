package io.hotverbs.provider.hfi1.adapter;

import io.hotverbs.transport.Dma;
import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.transport.tid.ReceiveContext;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One receive context: what software programs, and what the adapter does with a KDETH packet that arrives there. */
public record ModelledContext(int number, ExpectedArray expected, FlowTable flows, PageSets pageSets)
        implements ReceiveContext {

    private static final int JOB_KEY = 32;

    public boolean accepts(TidPacket packet) {
        return packet.context() == number && packet.jobKey == JOB_KEY;
    }

    /** Checks a data packet, and writes its payload straight to where it belongs. Returns what software is told, or null if it gets no header. */
    public @Nullable Arrival place(TidPacket packet, MemorySegment buffer, long payload, Dma dma) {
        int flow = packet.flow();
        if (!expected.holds(packet)) {
            return Arrival.TID_ERROR;
        }
        if (!flows.checkGeneration(flow, packet.psn)) {
            return flows.keepsHeaderOnGenerationError(flow) ? Arrival.GENERATION_ERROR : null;
        }
        if (!expected.awaits(packet)) {
            return Arrival.TID_ERROR;
        }
        boolean isNext = flows.isNext(flow, packet.psn);
        boolean isKept = isNext || flows.keepsAfterSequenceError(flow);
        if (isKept && !expected.place(packet, buffer, payload, dma)) {
            return Arrival.PROTECTION_ERROR;
        }
        flows.count(flow, packet.psn);
        if (!isNext) {
            return isKept ? Arrival.SEQUENCE_ERROR : null;
        }
        return packet.suppressHeader && flows.suppressesHeaders(flow) ? null : Arrival.IN_SEQUENCE;
    }

    @Override
    public int jobKey() {
        return JOB_KEY;
    }

    @Override
    public int takeFlow(int preferred, long seed) {
        return flows.take(preferred, seed);
    }

    @Override
    public void programFlow(int flow, int generation) {
        flows.program(flow, generation);
    }

    @Override
    public int expectedPsn(int flow) {
        return flows.expectedPsn(flow);
    }

    @Override
    public void releaseFlow(int flow) {
        flows.release(flow);
    }

    @Override
    public boolean map(BufferList pages, int queuePair, Access access, int mtu, TidList into) {
        return expected.map(pageSets.of(pages, mtu), queuePair, access, into);
    }

    @Override
    public void expect(TidList entries, int flow, int firstSequence, int mtu) {
        expected.expect(entries, flow, firstSequence, mtu);
    }

    @Override
    public void unmap(TidList entries) {
        expected.unmap(entries);
    }

    public RingView view() {
        List<RingView.Entry> held = flows.heldFlows();
        Map<String, String> summary = new LinkedHashMap<>();
        summary.put("entries_in_use", Integer.toString(2 * expected.groups.pairsInUse()));
        summary.put("flows_in_use", Integer.toString(held.size()));
        return new RingView("receive context " + number, summary, held);
    }
}
