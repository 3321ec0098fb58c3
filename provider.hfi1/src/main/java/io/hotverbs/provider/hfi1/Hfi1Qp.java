package io.hotverbs.provider.hfi1;

import static java.util.Objects.requireNonNull;

import io.hotverbs.provider.hfi1.adapter.ModelledContext;
import io.hotverbs.queues.Quirks;
import io.hotverbs.transport.Extension;
import io.hotverbs.transport.Marks;
import io.hotverbs.transport.Qp;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.transport.tid.ReceiveContext;
import io.hotverbs.transport.tid.TidExtension;
import io.hotverbs.transport.tid.TidPort;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What makes a software queue pair an hfi1's: its local operations, its receive context and its extension. */
final class Hfi1Qp implements Quirks, TidPort {

    /** 100 Gb/s. */
    private static final int BYTES_PER_MICROSECOND = 12_500;

    private final Port port;
    private final QueuePairSetup setup;
    private final ModelledContext context;
    private final @Nullable BiFunction<ReliableConnection, TidPort, TidExtension> tidRdma;

    private @Nullable ReliableConnection connection;
    private @Nullable TidExtension extension;

    Hfi1Qp(Port port, QueuePairSetup setup, @Nullable BiFunction<ReliableConnection, TidPort, TidExtension> tidRdma) {
        this.port = port;
        this.setup = setup;
        this.context = port.adapter.contextOf(setup.number());
        this.tidRdma = tidRdma;
    }

    @Override
    public Extension extend(ReliableConnection created) {
        connection = created;
        if (tidRdma == null) {
            return new Unextended(setup.number());
        }
        extension = tidRdma.apply(created, this);
        port.extendedQps.put(setup.number(), this);
        return extension;
    }

    @Override
    public void onClosed() {
        port.extendedQps.remove(setup.number());
    }

    @Override
    public boolean hasSpareSlot() {
        return setup.type() == QueuePairType.RC;
    }

    @Override
    public int marksFor(WorkRequest request, Qp qp, WorkQueues queues, int oldest) {
        if (request.opcode.changesKey()) {
            return LocalOperations.runAtPost(request, qp, queues, oldest) ? Marks.DONE : 0;
        }
        return extension == null || !qp.isSending() ? 0 : Marks.tag(extension.tagFor(request));
    }

    /** Returns false if the adapter drops the packet before any queue pair could count it. */
    boolean onKdeth(Gid source, TidPacket packet, MemorySegment buffer, long payload) {
        if (!context.accepts(packet)) {
            return false;
        }
        ReliableConnection receiver = requireNonNull(connection);
        try {
            if (receiver.admit(source, packet.payloadLength)) {
                deliver(receiver, packet, buffer, payload);
            }
            return true;
        } catch (RuntimeException | Error failure) {
            receiver.tear();
            throw failure;
        }
    }

    private void deliver(ReliableConnection receiver, TidPacket packet, MemorySegment buffer, long payload) {
        if (packet.opcode.isData()) {
            Arrival arrival = context.place(packet, buffer, payload, receiver.dma());
            if (arrival == null) {
                receiver.count(Counter.HEADERS_HIDDEN);
            } else {
                port.headers.add(packet, arrival);
            }
        } else if (port.adapter.fillEagerBuffer(buffer, payload, packet.payloadLength)) {
            requireNonNull(extension).onControl(packet, port.adapter.eagerBuffer(), 0);
        }
    }

    /** Takes a data packet's header out of the adapter's queue. */
    void onHeader(TidPacket header, Arrival arrival) {
        try {
            requireNonNull(extension).onData(header, arrival);
        } catch (RuntimeException | Error failure) {
            requireNonNull(connection).tear();
            throw failure;
        }
    }

    /** A torn pair may have been changing the adapter's tables, or holding part of them, and only a reset of all frees those. */
    @Override
    public boolean isIntact(Qp qp) {
        return qp.isIntact() && !(qp.isAnyTorn() && port.adapter.hasCarriedTid());
    }

    @Override
    public boolean hasOpfn() {
        return port.hasOpfn;
    }

    @Override
    public boolean hasTidRdma() {
        return port.hasTidRdma;
    }

    @Override
    public boolean reachesPeer() {
        return port.carriesTidTo(requireNonNull(connection).route().destination());
    }

    @Override
    public ReceiveContext context() {
        return context;
    }

    @Override
    public int bytesPerMicrosecond() {
        return BYTES_PER_MICROSECOND;
    }

    @Override
    public long begin(TidPacket packet) {
        ReliableConnection sender = requireNonNull(connection);
        return port.begin(sender.route(), sender.settings().serviceLevel(), packet);
    }

    @Override
    public List<RingView> rings() {
        Map<String, String> adapter = new LinkedHashMap<>();
        adapter.put("fw_ver", "0x%016x".formatted(port.card.identity().packedFirmware()));
        adapter.put("lid", "0x" + Integer.toHexString(Lids.of(port.card.link().address())));
        adapter.put("tid_rdma", extension != null && extension.isInUse() ? "negotiated" : "off");
        return List.of(new RingView("adapter model", adapter, List.of()), context.view());
    }
}
