package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Mapping;
import java.lang.foreign.MemorySegment;

final class FastRegionHandle extends RegionHandle implements FastRegion {
    private long tickets;

    FastRegionHandle(DomainHandle domain) {
        super(domain, Key.Kind.FAST_REGION, null, Capability.FAST_REGISTRATION);
    }

    /** Keeps memory for a registration that is about to be posted, and returns the ticket that the request must carry. */
    long stage(int nextKey, Mapping memory) {
        key.staged.put(nextKey, new Key.Staged(++tickets, memory));
        return tickets;
    }

    @Override
    public void reregister(ProtectionDomain domain, MemorySegment memory, Access... access) {
        throw new VerbsException(EINVAL, "a fast region gets new memory from fastRegister, not from reregister");
    }
}
