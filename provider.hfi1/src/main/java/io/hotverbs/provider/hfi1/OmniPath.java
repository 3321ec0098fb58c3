package io.hotverbs.provider.hfi1;

import io.hotverbs.transport.Arbiter;
import io.hotverbs.transport.Dialect;
import io.hotverbs.transport.RecoveryPolicy;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Mtu;

/** How Omni-Path's RC differs from RoCE's. */
final class OmniPath implements Dialect {
    /** Beside its READs, a responder remembers 8 TID WRITEs and one OPFN request. */
    private static final int EXTRA_RESPONSES = 9;

    @Override
    public int psnBits() {
        return 31;
    }

    @Override
    public Mtu largestMtu() {
        return Mtu.MTU_8192;
    }

    @Override
    public int rememberedResponses() {
        return Transport.MAX_READS_IN_FLIGHT + EXTRA_RESPONSES;
    }

    @Override
    public boolean usesCredits() {
        return true;
    }

    @Override
    public Arbiter newArbiter(ReliableConnection connection) {
        return new ResponsesFirst(connection);
    }

    @Override
    public RecoveryPolicy recovery(boolean isLossy) {
        return new OmniPathRecovery(isLossy);
    }
}
