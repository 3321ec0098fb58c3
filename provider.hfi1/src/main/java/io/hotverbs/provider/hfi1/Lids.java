package io.hotverbs.provider.hfi1;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.opa.Frame;

/** Local identifiers. The modelled fabric has no manager to hand them out, so a port's follows from its address. */
final class Lids {

    private static final int FIRST_WIDE_MULTICAST = 0xf0_0000;
    private static final int MULTICAST_LIDS = 0x3fff;

    private Lids() {}

    static int of(Gid port) {
        return (int) port.low() & (port.isIpv4() ? 0xffff : 0xff_ffff);
    }

    /** Chooses the form of a frame, and its LIDs. A packet has a global header if it leaves its subnet or is multicast. */
    static void address(Frame frame, Gid source, Gid destination) {
        boolean multicast = destination.isMulticast();
        frame.sourceLid = of(source);
        frame.wide = frame.sourceLid >= Frame.FIRST_WIDE_LID || (!multicast && of(destination) >= Frame.FIRST_WIDE_LID);
        frame.global = multicast || (!frame.wide && source.high() != destination.high());
        frame.destinationLid = multicast
                ? (frame.wide ? FIRST_WIDE_MULTICAST : Frame.FIRST_WIDE_LID) + of(destination) % MULTICAST_LIDS
                : of(destination);
    }

    static boolean isFor(Frame frame, Gid port) {
        return frame.destinationLid == of(port)
                || (frame.global && frame.destinationLid >= (frame.wide ? FIRST_WIDE_MULTICAST : Frame.FIRST_WIDE_LID));
    }
}
