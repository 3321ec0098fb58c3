package io.hotverbs.itest;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.handle.DeviceHandle;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.cm.GsiQueuePair;
import io.hotverbs.fabric.link.LaneLink;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A device in the middle of traffic, whose one region lies between two stretches that nothing may touch. */
final class Victim implements AutoCloseable {

    static final Gid PEER = new Gid(0, 2);
    static final int PSN = 0xff_fffe;
    static final int MTU = 256;
    static final int BYTES = 4096;
    private static final byte UNTOUCHED = 0x5a;
    private static final MemorySegment GUARD =
            MemorySegment.ofArray(new byte[BYTES]).fill(UNTOUCHED);

    final ManagedDevice device;
    final DeviceHandle handle;
    final Context context;
    final ProtectionDomain domain;
    final CompletionQueue completions;
    final RemoteRegion remote;
    final List<QueuePair> pairs = new ArrayList<>();

    private final GsiQueuePair gsi;
    private final LaneLink peer;
    private final Route inbound;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory = arena.allocate(3 * BYTES, 4096).fill(UNTOUCHED);
    private long nowNs;

    Victim(Model model, Provider provider) {
        var network = new LocalSwitch();
        LaneLink port = network.plug(new Gid(0, 1));
        peer = network.plug(PEER);
        inbound = peer.resolve(port.address());
        gsi = GsiQueuePair.open(port, model.newCmFraming());
        device = new ManagedDevice(
                new ModelledCard("victim", model.identity(), port), () -> nowNs, new SplittableRandom(1), () -> {});
        device.handover().to(new PlainSource(provider));
        handle = device.newHandle();
        context = handle.open();
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(128);
        MemoryRegion region = domain.registerAt(
                1 << 20,
                memory.asSlice(BYTES, BYTES),
                Access.LOCAL_WRITE,
                Access.REMOTE_WRITE,
                Access.REMOTE_READ,
                Access.REMOTE_ATOMIC);
        remote = region.remote();
        for (QueuePairType type : handle.supports(Capability.DATAGRAMS)
                ? QueuePairType.values()
                : new QueuePairType[] {QueuePairType.RC}) {
            QueuePair pair = domain.createQueuePair(QueuePairSpec.of(type, completions, completions)
                    .sendDepth(4)
                    .receiveDepth(4));
            if (type == QueuePairType.UD) {
                pair.activate(0);
            } else {
                pair.connect(
                        new Endpoint(PEER, 9, PSN, Mtu.ofBytes(MTU)),
                        QueuePairAttributes.NONE.with(QueuePairAttribute.SQ_PSN, PSN));
            }
            pair.receive(0, region, 0, BYTES);
            pair.receive(0, region, BYTES - MTU, MTU);
            pairs.add(pair);
        }
        pairs.getFirst().read(1, region, BYTES - 600, 600, remote, 0, SendFlags.SIGNALED);
        pairs.getFirst().send(2, region, 0, 600, SendFlags.SIGNALED);
        pairs.getFirst().fetchAndAdd(3, region, BYTES - Long.BYTES, remote, 0, 1, SendFlags.SIGNALED);
    }

    void deliver(MemorySegment packet) {
        long at = inbound.claim((int) packet.byteSize());
        MemorySegment.copy(packet, 0, inbound.buffer(), at, packet.byteSize());
        inbound.commit();
        peer.flush();
    }

    /** Gives the device a few rounds, and returns what it has sent. */
    List<MemorySegment> run(long forNs) {
        nowNs += forNs;
        for (int round = 0; round < 4; round++) {
            device.step();
        }
        List<MemorySegment> sent = new ArrayList<>();
        peer.receive(
                new PacketHandler() {
                    @Override
                    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
                        sent.add(MemorySegment.ofArray(
                                buffer.asSlice(offset, length).toArray(JAVA_BYTE)));
                    }

                    @Override
                    public void onRouteLost(Route route) {}
                },
                Integer.MAX_VALUE);
        return sent;
    }

    void assertAlive() {
        assertThat(device.status().reason()).isNull();
        completions.poll(64, _ -> {});
    }

    @Override
    public void close() {
        try (arena) {
            device.shutDown("the run is over");
            gsi.close();
            assertThat(List.of(memory.asSlice(0, BYTES), memory.asSlice(2 * BYTES)))
                    .allMatch(guard -> guard.mismatch(GUARD) < 0);
        }
    }
}
