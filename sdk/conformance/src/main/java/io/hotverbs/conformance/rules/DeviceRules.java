package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectAtLeast;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.conformance.rig.Waits.inParallel;
import static io.hotverbs.verbs.Capability.DATAGRAMS;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUES;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.ENODATA;
import static io.hotverbs.verbs.Errno.ENOENT;
import static io.hotverbs.verbs.Errno.ENOMEM;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.RESET;
import static io.hotverbs.verbs.QueuePairType.RC;

import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.NotChecked;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Spare;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Devices, their ports and their limits. */
final class DeviceRules {
    private DeviceRules() {}

    @Rule(number = 1, title = "Listing devices succeeds when a card is absent, and leaves it out")
    static void listing(Rig rig) {
        try (Spare spare = rig.plugSpare()) {
            String name = spare.name();
            expect(rig.operator().deviceNames().get().contains(name), "a card that is plugged in is not listed");
            spare.unplug();
            expect(!rig.operator().deviceNames().get().contains(name), "a card that was pulled out is still listed");
        }
    }

    @Rule(number = 2, title = "Each open, from any thread, gives an independent context")
    static void independentContexts(Rig rig) {
        ConnectedEnds bystander = rig.connect();
        Callable<Context> user = () -> {
            try (Context own = rig.device.open()) {
                ProtectionDomain domain = own.createProtectionDomain();
                domain.createQueuePair(QueuePairSpec.reliable(own.createCompletionQueue(1)));
                expectRefusal(
                        EINVAL,
                        "using another context's completion queue",
                        () -> domain.createQueuePair(QueuePairSpec.reliable(bystander.near().completions)));
                return own;
            }
        };
        List<Context> opened = inParallel(List.of(user, user, user, user));
        expectEqual("the number of different contexts", Set.copyOf(opened).size(), opened.size());
        bystander.passMarker();
    }

    @Rule(number = 3, title = "Ports count from 1, and no other can be queried")
    static void ports(Rig rig) {
        int ports = rig.limit(Limit.PORTS);
        expectAtLeast("the number of ports", ports, 1);
        for (int port = 1; port <= ports; port++) {
            expectAtLeast(
                    "the length of the GID table", rig.device.queryPort(port).gidTableLength(), 1);
        }
        forEach(
                List.of(0, ports + 1),
                port -> expectRefusal(EINVAL, "querying the port", () -> rig.device.queryPort(port)));
    }

    @Rule(number = 4, title = "An unused GID slot gives ENODATA, and one outside the table EINVAL")
    static void gidTable(Rig rig) {
        int length = rig.device.queryPort(1).gidTableLength();
        Set<Gid> gids = new HashSet<>();
        forEach(IntStream.range(0, length).boxed().toList(), slot -> {
            try {
                gids.add(rig.device.queryGid(1, slot));
            } catch (VerbsException unused) {
                expectEqual("the refusal of an unused slot", unused.errno(), ENODATA);
            }
        });
        expect(!gids.contains(new Gid(0, 0)), "an unused slot reads as a zero GID");
        expect(gids.contains(rig.device.gid()), "the device's own GID is not in its table");
        forEach(
                List.of(-1, length),
                slot -> expectRefusal(EINVAL, "querying the slot", () -> rig.device.queryGid(1, slot)));
    }

    @Rule(number = 6, title = "Creation fails with ENOMEM when an advertised count is used up")
    static void objectCounts(Rig rig) {
        if (rig.device.supports(Capability.PINNED_MEMORY)) {
            throw new NotChecked(
                    NotChecked.Why.NOT_RUN,
                    "a real card's counts are shared with the kernel and other processes, which would go without");
        }
        if (!rig.hasOperator()) {
            exhaustEachCount(rig, false);
            return;
        }
        // A device that is used up is of no use to others, so a spare takes its place.
        try (Spare spare = rig.plugSpare();
                Rig own = spare.openRig()) {
            exhaustEachCount(own, true);
        }
    }

    private static void exhaustEachCount(Rig rig, boolean alone) {
        List<Limit> counts = new ArrayList<>(
                List.of(Limit.PROTECTION_DOMAINS, Limit.MEMORY_REGIONS, Limit.COMPLETION_QUEUES, Limit.QUEUE_PAIRS));
        if (rig.device.supports(SHARED_RECEIVE_QUEUES)) {
            counts.add(Limit.SHARED_QUEUES);
        }
        if (rig.device.supports(DATAGRAMS)) {
            counts.add(Limit.ADDRESS_HANDLES);
        }
        rig.beginBulk();
        forEach(counts, count -> {
            try (Context context = rig.device.open()) {
                Supplier<Runnable> creation = creationOf(count, context);
                int room = rig.limit(count) - alreadyTaken(count);
                int created = createUntilRefused(creation, room);
                expectAtLeast("the number created", created, alone ? room : 1);
            }
        });
    }

    /** The rig has a domain, and {@link #creationOf} makes a domain and a completion queue. */
    private static int alreadyTaken(Limit count) {
        return switch (count) {
            case PROTECTION_DOMAINS -> 2;
            case COMPLETION_QUEUES -> 1;
            default -> 0;
        };
    }

    /** Returns what creates the smallest object of a kind, and gives the way to close it. */
    private static Supplier<Runnable> creationOf(Limit count, Context context) {
        ProtectionDomain domain = context.createProtectionDomain();
        QueuePairSpec smallest = QueuePairSpec.reliable(context.createCompletionQueue(1))
                .sendDepth(1)
                .receiveDepth(1);
        MemorySegment word = Arena.ofAuto().allocate(Long.BYTES);
        Gid self = context.device().gid();
        return () -> switch (count) {
            case PROTECTION_DOMAINS -> context.createProtectionDomain()::close;
            case MEMORY_REGIONS -> domain.register(word)::close;
            case COMPLETION_QUEUES -> context.createCompletionQueue(1)::close;
            case QUEUE_PAIRS -> domain.createQueuePair(smallest)::close;
            case SHARED_QUEUES -> domain.createSharedReceiveQueue(1, 1)::close;
            case ADDRESS_HANDLES -> domain.createAddressHandle(1, self)::close;
            default -> throw new IllegalArgumentException(count + " counts no objects");
        };
    }

    private static int createUntilRefused(Supplier<Runnable> creation, int room) {
        List<Runnable> closers = new ArrayList<>();
        expectRefusal(ENOMEM, "creating more than is advertised", () -> {
            while (closers.size() <= room) {
                closers.add(creation.get());
            }
        });
        closers.reversed().forEach(Runnable::run);
        creation.get().run();
        return closers.size();
    }

    @Rule(number = 7, title = "A closed handle is unknown: its verbs give ENOENT, and closing it again harms nothing")
    static void closedHandles(Rig rig) {
        End end = rig.end(RC);
        ProtectionDomain domain = rig.context.createProtectionDomain();
        Context context = rig.device.open();
        List<Runnable> closers =
                List.of(end.pair::close, end.completions::close, end.region::close, domain::close, context::close);
        closers.forEach(Runnable::run);
        ConnectedEnds successor = rig.connect();
        closers.forEach(Runnable::run);

        expectRefusal(ENOENT, "modifying a closed pair", () -> end.pair.modify(moveTo(RESET)));
        expectRefusal(ENOENT, "polling a closed queue", () -> end.completions.poll(1, _ -> {}));
        expectRefusal(ENOENT, "creating in a closed context", context::createProtectionDomain);
        successor.access(Operation.WRITE, successor.far().buffer.remote, 0, SUCCESS);
    }
}
