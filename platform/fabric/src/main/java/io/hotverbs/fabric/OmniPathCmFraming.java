package io.hotverbs.fabric;

import io.hotverbs.fabric.cm.CmFraming;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.cm.CmMessage;
import io.hotverbs.wire.opa.Frame;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Sends CM messages in Omni-Path's 16B frames, which have room for any LID. */
final class OmniPathCmFraming extends CmFraming {
    private static final int LID_MASK = 0xff_ffff;

    private final Frame frame = new Frame();

    @Override
    protected int maxPathMtuBytes(Mtu ofLink) {
        return Mtu.MTU_10240.bytes();
    }

    @Override
    protected long claim(Gid source, Route route) {
        frame.wide = true;
        frame.global = false;
        frame.sourceLid = (int) source.low() & LID_MASK;
        frame.destinationLid = (int) route.destination().low() & LID_MASK;
        frame.contentBytes = CmMessage.PACKET_BYTES;
        long at = route.claim(frame.length());
        return at == Route.FULL ? at : at + frame.headerBytes();
    }

    @Override
    protected void commit(Route route, long offset) {
        frame.encode(route.buffer(), offset - frame.headerBytes());
        route.commit();
    }

    @Override
    protected @Nullable CmMessage decode(MemorySegment buffer, long offset, int length) {
        return frame.decode(buffer, offset, length)
                ? super.decode(buffer, offset + frame.headerBytes(), frame.contentBytes)
                : null;
    }
}
