package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Capability.PINNED_MEMORY;
import static io.hotverbs.verbs.Capability.REREGISTRATION;
import static io.hotverbs.verbs.CompletionStatus.LOC_PROT_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_ACCESS_ERR;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.ENOMEM;
import static io.hotverbs.verbs.Errno.EPERM;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.NotChecked;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.RemoteRegion;
import java.util.List;

/** Memory regions. */
final class RegionRules {
    private RegionRules() {}

    @Rule(number = 13, title = "Remote write and atomic access need LOCAL_WRITE")
    static void remoteWriteNeedsLocalWrite(Rig rig) {
        forEach(List.of(REMOTE_WRITE, REMOTE_ATOMIC), right -> {
            expectRefusal(EINVAL, "registering", () -> new Buffer(rig.domain, right));
            expectRefusal(EINVAL, "allocating", () -> rig.domain.allocate(64, right, REMOTE_READ));
        });
    }

    @Rule(number = 14, title = "A region without rights can be sent and written from")
    static void sourceNeedsNoRights(Rig rig) {
        Buffer source = new Buffer(rig.domain);
        forEach(List.of(Operation.SEND, Operation.WRITE), operation -> {
            ConnectedEnds connection = rig.connect();
            connection.useLocally(operation, source.region, 0, SUCCESS);
            connection.far().buffer.shouldHold(0, source, 0, Long.BYTES).verify();
        });
    }

    @Rule(number = 15, title = "The result of a READ or atomic needs LOCAL_WRITE")
    static void resultNeedsLocalWrite(Rig rig) {
        Buffer readOnly = new Buffer(rig.domain, REMOTE_READ);
        forEach(
                rig.readsAndAtomics(),
                operation -> rig.connect().useLocally(operation, readOnly.region, 0, LOC_PROT_ERR));
        readOnly.verify();
    }

    @Rule(number = 16, title = "Each remote operation needs its own right on the region")
    static void eachOperationNeedsItsRight(Rig rig) {
        forEach(rig.remoteOperations(), operation -> {
            ConnectedEnds connection = rig.connect();
            connection.access(operation, new Buffer(rig.domain, LOCAL_WRITE, operation.right()).remote, 0, SUCCESS);
            Buffer denied = new Buffer(rig.domain, rig.rightsExcept(operation.right()));
            denied.setWord(0, 0);
            connection.access(operation, denied.remote, 0, REM_ACCESS_ERR);
            denied.verify();
        });
    }

    @Rule(number = 17, title = "A remote access that leaves the region, even by a byte, gives REM_ACCESS_ERR")
    static void remoteBounds(Rig rig) {
        forEach(rig.remoteOperations(), operation -> {
            // An atomic must stay aligned, so its region is a byte short instead.
            int length = operation.isAtomic() ? 63 : 64;
            int step = operation.isAtomic() ? Long.BYTES : 1;
            Buffer target = new Buffer(memory -> rig.domain.register(memory.asSlice(64, length), rig.rightsExcept()));
            RemoteRegion early = new RemoteRegion(target.remote.address() - step, length, target.remote.key());
            long lastInside = (length - Long.BYTES) / step * (long) step;
            rig.connect().access(operation, early, 0, REM_ACCESS_ERR);
            rig.connect().access(operation, target.remote, lastInside + step, REM_ACCESS_ERR);
            target.verify();
            rig.connect().access(operation, target.remote, lastInside, SUCCESS);
        });
    }

    @Rule(number = 18, title = "A region is addressed from the address that it was registered at, including 0")
    static void explicitAddress(Rig rig) {
        expectRefusal(
                EINVAL,
                "an address that is elsewhere in its page than the memory",
                () -> new Buffer(memory -> rig.domain.registerAt(8, memory)));
        forEach(List.of(0L, 0x7000_0000_0000L), address -> {
            Buffer target = new Buffer(memory -> rig.domain.registerAt(address, memory, rig.rightsExcept()));
            expectEqual("the region's address", target.remote.address(), address.longValue());
            ConnectedEnds connection = rig.connect();
            connection.access(
                    Operation.WRITE, new RemoteRegion(address + 24, Long.BYTES, target.remote.key()), 0, SUCCESS);
            target.shouldHold(24, connection.near().buffer, 0, Long.BYTES).verify();
            connection.useLocally(Operation.WRITE, target.region, 64, SUCCESS);
            connection.far().buffer.shouldHold(0, target, 64, Long.BYTES).verify();
        });
    }

    @Rule(number = 19, title = "A region cannot be empty")
    static void emptyRegion(Rig rig) {
        expectRefusal(EINVAL, "allocating no bytes", () -> rig.domain.allocate(0));
        expectRefusal(
                EINVAL, "registering no bytes", () -> new Buffer(memory -> rig.domain.register(memory.asSlice(0, 0))));
    }

    @Rule(number = 20, title = "Registration stops at the limit of locked memory")
    @Needs(PINNED_MEMORY)
    static void lockedMemory(Rig rig) {
        long limit = LockedMemory.limit()
                .orElseThrow(
                        () -> new NotChecked(NotChecked.Why.NOT_RUN, "it needs a process that may lock at most 1 GiB"));
        expectRefusal(
                limit == 0 ? EPERM : ENOMEM,
                "registering past the limit",
                () -> rig.domain.allocate(limit + Buffer.BYTES).close());
    }

    @Rule(number = 21, title = "Both keys of a region are dead once it is deregistered")
    static void deregistration(Rig rig) {
        forEach(rig.remoteOperations(), operation -> {
            Buffer buffer = rig.buffer();
            ConnectedEnds remote = rig.connect();
            ConnectedEnds local = rig.connect();
            remote.access(operation, buffer.remote, 0, SUCCESS);
            local.useLocally(operation, buffer.region, 0, SUCCESS);
            buffer.region.close();
            remote.access(operation, buffer.remote, 8, REM_ACCESS_ERR);
            local.useLocally(operation, buffer.region, 8, LOC_PROT_ERR);
            buffer.ignore(0, Long.BYTES).verify();
        });
    }

    @Rule(number = 22, title = "After re-registration the new rights, range and domain count")
    @Needs(REREGISTRATION)
    static void reregistration(Rig rig) {
        Buffer target = rig.buffer();
        ConnectedEnds connection = rig.connect();
        connection.access(Operation.WRITE, target.remote, 0, SUCCESS);
        target.ignore(0, Long.BYTES);

        target.region.reregister(rig.domain, target.memory, REMOTE_READ);
        connection.access(Operation.READ, target.remote, 0, SUCCESS);
        connection.access(Operation.WRITE, target.remote, 8, REM_ACCESS_ERR);

        target.region.reregister(rig.domain, target.memory.asSlice(128, 64), rig.rightsExcept());
        RemoteRegion moved = target.region.remote();
        ConnectedEnds second = rig.connect();
        second.access(Operation.WRITE, moved, 0, SUCCESS);
        second.access(Operation.WRITE, moved, 64, REM_ACCESS_ERR);

        ProtectionDomain other = rig.context.createProtectionDomain();
        target.region.reregister(other, target.memory, rig.rightsExcept());
        rig.connectInto(other).access(Operation.READ, target.region.remote(), 8, SUCCESS);
        rig.connect().access(Operation.WRITE, target.region.remote(), 8, REM_ACCESS_ERR);
        target.shouldHold(128, second.near().buffer, 0, Long.BYTES).verify();
    }
}
