package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.core.memory.Key;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.MemorySegment;

final class FastRegionHandle extends RegionHandle implements FastRegion {

    FastRegionHandle(DomainHandle domain) {
        super(
                domain,
                keys -> keys.add(domain.slot.limits(), Key.Kind.FAST_REGION, domain.number),
                null,
                Capability.FAST_REGISTRATION);
    }

    @Override
    public void reregister(ProtectionDomain domain, MemorySegment memory, Access... access) {
        throw new VerbsException(EINVAL, "a fast region gets new memory from fastRegister, not from reregister");
    }
}
