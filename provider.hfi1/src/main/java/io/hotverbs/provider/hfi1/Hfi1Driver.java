package io.hotverbs.provider.hfi1;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.queues.Quirks;
import io.hotverbs.queues.SoftDriver;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Transport;
import io.hotverbs.transport.tid.TidExtension;
import io.hotverbs.transport.tid.TidPort;
import io.hotverbs.transport.tid.TidProtocol;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.ProviderExtension;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

final class Hfi1Driver extends SoftDriver {

    /** A reset must end, even if a peer sends as fast as it is emptied. */
    private static final int MOST_PACKETS_LOST = 1 << 16;

    private final Port port;
    private final @Nullable BiFunction<ReliableConnection, TidPort, TidExtension> tidRdma;
    private final boolean resetsLink;

    Hfi1Driver(Port port, @Nullable ProviderExtension extension, boolean resetsLink) {
        super(port.host, new Transport(port.card.link(), port.host, new OmniPath(), port));
        this.port = port;
        this.resetsLink = resetsLink;
        this.tidRdma = switch (extension) {
            case null -> null;
            case TidProtocol protocol -> protocol.attach();
            default ->
                throw new VerbsException(
                        EOPNOTSUPP,
                        "hfi1 has no use for " + extension.getClass().getName());
        };
    }

    @Override
    public boolean supports(Capability capability) {
        return switch (capability) {
            case MEMORY_WINDOWS, REREGISTRATION -> false;
            case LINK_RESET -> resetsLink;
            default -> super.supports(capability);
        };
    }

    @Override
    public long limit(Limit limit) {
        return switch (limit) {
            case MTU_BYTES -> Mtu.MTU_10240.bytes();
            case MEMORY_WINDOWS -> 0;
            default -> super.limit(limit);
        };
    }

    @Override
    protected Quirks quirksOf(QueuePairSetup setup) {
        return new Hfi1Qp(port, setup, tidRdma);
    }

    @Override
    public void resetLink() {
        port.card
                .link()
                .receive(
                        new PacketHandler() {
                            @Override
                            public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
                                transport.countDropped();
                            }

                            @Override
                            public void onRouteLost(Route route) {
                                transport.onRouteLost(route);
                            }
                        },
                        MOST_PACKETS_LOST);
        transport.onLinkFault();
    }
}
