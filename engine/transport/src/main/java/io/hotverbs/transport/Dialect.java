package io.hotverbs.transport;

import io.hotverbs.verbs.Mtu;

/** What differs between the networks that speak this transport, besides the {@link Framing}. */
public enum Dialect {
    /** InfiniBand's transport as RoCE has it. */
    ROCE(PsnSpace.BITS_24, Mtu.MTU_4096, Transport.MAX_READS_IN_FLIGHT),

    /**
     * Responses go before requests, every message asks for its ACK, SENDs wait for credits, and after a timeout one
     * packet goes alone. The responder remembers 8 TID WRITEs and an OPFN request beside its READs.
     */
    OMNI_PATH(PsnSpace.BITS_31, Mtu.MTU_8192, Transport.MAX_READS_IN_FLIGHT + 9);

    final PsnSpace psns;
    final Mtu largestMtu;
    final int rememberedResponses;

    Dialect(PsnSpace psns, Mtu largestMtu, int rememberedResponses) {
        this.psns = psns;
        this.largestMtu = largestMtu;
        this.rememberedResponses = rememberedResponses;
    }
}
