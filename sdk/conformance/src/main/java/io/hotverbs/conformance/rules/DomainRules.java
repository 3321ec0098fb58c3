package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Capability.DATAGRAMS;
import static io.hotverbs.verbs.Capability.MEMORY_WINDOWS;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUES;
import static io.hotverbs.verbs.CompletionStatus.LOC_PROT_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_ACCESS_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_OP_ERR;
import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.MemoryWindow.Type.TYPE_1;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePairSpec;
import java.util.List;
import java.util.stream.Stream;

/** Protection domains. */
final class DomainRules {
    private DomainRules() {}

    @Rule(number = 8, title = "A domain cannot be freed while it owns anything")
    static void busyDomain(Rig rig) {
        forEach(Member.offeredBy(rig), member -> {
            ProtectionDomain domain = rig.context.createProtectionDomain();
            Runnable closeMember = member.createIn(domain, rig);
            expectRefusal(EBUSY, "freeing its domain", domain::close);
            closeMember.run();
            domain.close();
        });
    }

    @Rule(number = 9, title = "Nothing can be created in a domain that has been freed")
    static void freedDomain(Rig rig) {
        ProtectionDomain freed = rig.context.createProtectionDomain();
        freed.close();
        forEach(
                Member.offeredBy(rig),
                member -> expectRefusal(EINVAL, "creating it", () -> member.createIn(freed, rig)));

        CompletionQueue completions = rig.completionQueue();
        expectRefusal(EINVAL, "creating a pair", () -> freed.createQueuePair(QueuePairSpec.reliable(completions)));
        // A pair that was half made would keep its completion queue busy.
        completions.close();
    }

    @Rule(number = 10, title = "A local buffer from another domain gives LOC_PROT_ERR")
    static void foreignLocalBuffer(Rig rig) {
        Buffer foreign = rig.foreignBuffer();
        forEach(
                rig.offered(Operation.values()),
                operation -> rig.connect().useLocally(operation, foreign.region, 0, LOC_PROT_ERR));
        foreign.verify();
    }

    @Rule(number = 11, title = "A remote key from another domain than the responder's gives REM_ACCESS_ERR")
    static void foreignRemoteKey(Rig rig) {
        Buffer requestersOwn = rig.buffer();
        requestersOwn.setWord(0, 0);
        forEach(rig.remoteOperations(), operation -> {
            ConnectedEnds connection = rig.connectInto(rig.context.createProtectionDomain());
            connection.access(operation, connection.far().buffer.remote, 0, CompletionStatus.SUCCESS);
            connection.access(operation, requestersOwn.remote, 0, REM_ACCESS_ERR);
        });
        requestersOwn.verify();
    }

    @Rule(number = 12, title = "A receive buffer from another domain fails both sides")
    static void foreignReceiveBuffer(Rig rig) {
        Buffer foreign = rig.foreignBuffer();
        ConnectedEnds connection = rig.connect();
        expectPosted(connection.far().pair.receive(1, foreign.region, 0, 64));
        connection.near().send(2);
        connection.far().completes(1, LOC_PROT_ERR);
        connection.near().completes(2, REM_OP_ERR);
        foreign.verify();
    }

    /** What a domain can own. */
    private enum Member {
        REGION,
        WINDOW,
        PAIR,
        SHARED_QUEUE,
        ADDRESS_HANDLE;

        static List<Member> offeredBy(Rig rig) {
            return Stream.of(values())
                    .filter(member -> switch (member) {
                        case REGION, PAIR -> true;
                        case WINDOW -> rig.device.supports(MEMORY_WINDOWS);
                        case SHARED_QUEUE -> rig.device.supports(SHARED_RECEIVE_QUEUES);
                        case ADDRESS_HANDLE -> rig.device.supports(DATAGRAMS);
                    })
                    .toList();
        }

        /** Creates one, and returns what closes it. */
        Runnable createIn(ProtectionDomain domain, Rig rig) {
            return switch (this) {
                case REGION -> domain.allocate(1)::close;
                case WINDOW -> domain.createWindow(TYPE_1)::close;
                case PAIR -> domain.createQueuePair(QueuePairSpec.reliable(rig.completionQueue()))::close;
                case SHARED_QUEUE -> domain.createSharedReceiveQueue(1, 1)::close;
                case ADDRESS_HANDLE -> domain.createAddressHandle(1, rig.device.gid())::close;
            };
        }
    }
}
