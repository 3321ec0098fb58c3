package io.hotverbs.runtime;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.QueuePairInfo;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/** What only a real card has, checked through the API. {@link RealCardLabIT} runs this in the guest, as a user who may lock 16 MiB. */
final class RealCardChecks {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Hotverbs runtime;
    private final Device device;
    private final Context context;
    private final ProtectionDomain domain;
    private final CompletionQueue completions;
    private final MemoryRegion memory;

    private RealCardChecks(Hotverbs runtime) {
        this.runtime = runtime;
        device = runtime.device("rxe0");
        context = device.open();
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(256);
        memory = domain.allocate(4096, Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC);
    }

    public static void main(String[] arguments) throws Exception {
        try (Hotverbs runtime = Hotverbs.start()) {
            var checks = new RealCardChecks(runtime);
            checks.modelledProvidersKeepAway();
            checks.memoryThatCouldBeFreedIsRefused();
            checks.refusalsSayWhatToDo();
            checks.badRequestsThrow();
            checks.aChosenAddressIsUsed();
            checks.aGroupThatLinuxHasJoinedIsReached();
            checks.postingAndPollingAllocateNothing();
            checks.whatIsClosedOrKeptWhileParkedStaysSo();
        }
        assertThat(Files.readString(Path.of("/proc/self/status"))).containsPattern("VmPin:\\s+0 kB");
        System.out.println("all checks have passed");
    }

    private void modelledProvidersKeepAway() {
        assertThat(runtime.admin().match("rxe0").verdicts())
                .filteredOn(MatchReport.Verdict::matches)
                .extracting(MatchReport.Verdict::provider)
                .singleElement()
                .asString()
                .startsWith("ibverbs:");
        assertRefused(Errno.EOPNOTSUPP, () -> runtime.admin().swap("sim0", "ibverbs"), "only real cards");
    }

    private void memoryThatCouldBeFreedIsRefused() {
        try (Arena closeable = Arena.ofShared()) {
            assertRefused(Errno.EINVAL, () -> domain.register(closeable.allocate(8)), "could be freed");
        }
        assertRefused(Errno.EINVAL, () -> domain.register(memory.memory()), "could be freed");
        assertRefused(Errno.EINVAL, () -> domain.register(memory.memory().asByteBuffer()), "could be freed");
        assertRefused(Errno.EINVAL, () -> domain.register(ByteBuffer.allocate(8)), "heap");
        domain.register(ByteBuffer.allocateDirect(8)).close();
        domain.register(Arena.ofAuto().allocate(8)).close();
        domain.register(Arena.global().allocate(8)).close();
    }

    private void refusalsSayWhatToDo() {
        assertRefused(
                Errno.ENOMEM,
                () -> domain.allocate(32 << 20),
                "ibv_reg_mr",
                "errno 12",
                "33554432 bytes",
                "may lock 16777216 bytes",
                "ulimit -l");
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
        assertRefused(
                Errno.EINVAL,
                () -> pair.modify(QueuePairAttributes.moveTo(QueuePairState.INIT)),
                "needs ACCESS_FLAGS, PKEY_INDEX, PORT");
        assertRefused(
                Errno.EHOSTUNREACH,
                () -> pair.connect(new Endpoint(Gid.parse("192.0.2.99"), 17, 0, Mtu.MTU_1024)),
                "ibv_modify_qp",
                "GID 1, 192.0.2.11 (RoCE v2)",
                "verbs:gid rxe0");
        assertRefused(
                Errno.EINVAL,
                () -> pair.connect(pair.endpoint(), QueuePairAttributes.NONE.with(QueuePairAttribute.SGID_INDEX, 9)),
                "unused");
    }

    private void badRequestsThrow() {
        QueuePair datagrams = datagramPair();
        AddressHandle self = domain.createAddressHandle(1, device.gid());
        SendBatch late = datagrams.newSendBatch().send(1, SIGNALED).to(new Destination(self, datagrams.number(), 1));
        self.close();
        assertRefused(Errno.EINVAL, late::post, "has been closed");
        assertRefused(
                Errno.EINVAL, () -> datagrams.write(1, memory, 0, 8, memory.remote(), 0, SIGNALED), "takes no WRITE");
        assertRefused(Errno.EINVAL, () -> datagrams.invalidate(1, 0, SIGNALED), "takes no LOCAL_INVALIDATE");

        QueuePair pair = loop();
        MemoryRegion closed = domain.allocate(8, Access.WINDOW_BIND);
        closed.close();
        assertRefused(
                Errno.EINVAL,
                () -> pair.bind(1, domain.createWindow(MemoryWindow.Type.TYPE_2), closed, 0, 8, SIGNALED),
                "is closed");
        SendBatch batch = pair.newSendBatch()
                .write(1, memory.remote(), 0, SIGNALED)
                .fetchAndAdd(2, memory.remote(), 1, 1, SIGNALED)
                .buffer(memory, 0, 8)
                .write(3, memory.remote(), 0, SIGNALED);
        assertThat(batch.post()).isFalse();
        assertRefused(Errno.EINVAL, batch::post, "ibv_post_send", "alignment");
        assertThat(batch.post()).isTrue();
        assertThat(List.of(next(), next())).containsExactly(1L, 3L);
    }

    private void aChosenAddressIsUsed() {
        runtime.hardware().chooseGid("rxe0", 2);
        assertThat(device.gid()).isEqualTo(Gid.parse("2001:db8::11"));
        assertThat(loop().write(7, memory, 0, 8, memory.remote(), 8, SIGNALED)).isTrue();
        assertThat(next()).isEqualTo(7);
        runtime.hardware().chooseGid("rxe0", null);
    }

    /** Soft-RoCE gets the datagrams only of a group that the IP stack is in, as it always is in that of all nodes. */
    private void aGroupThatLinuxHasJoinedIsReached() {
        Gid group = Gid.parse("ff02::1");
        QueuePair member = datagramPair();
        member.attachMulticast(group);
        runtime.admin().swap("rxe0", "ibverbs");
        assertThat(member.receive(5, memory, 0, 100)).isTrue();
        assertThat(datagramPair()
                        .sendTo(
                                6,
                                memory,
                                200,
                                8,
                                new Destination(domain.createAddressHandle(1, group), Destination.MULTICAST, 1),
                                SendFlags.NONE))
                .isTrue();
        assertThat(next()).isEqualTo(5);
        member.detachMulticast(group);
        member.close();
    }

    private void postingAndPollingAllocateNothing() {
        QueuePair pair = loop();
        var threads = ManagementFactory.getPlatformMXBean(com.sun.management.ThreadMXBean.class);
        CompletionHandler check = completion -> {
            if (!completion.succeeded()) {
                throw new AssertionError(completion.explain());
            }
        };
        int messages = 500;
        await().atMost(Duration.ofMinutes(2)).pollInSameThread().until(() -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < messages; i++) {
                int left =
                        pair.receive(i, memory, 0, 8) && pair.send(i, memory, 8, 8, SIGNALED) ? 2 : Integer.MAX_VALUE;
                while (left > 0) {
                    left -= completions.poll(2, check);
                }
            }
            return threads.getCurrentThreadAllocatedBytes() - before < messages;
        });
    }

    private void whatIsClosedOrKeptWhileParkedStaysSo() throws Exception {
        QueuePair kept = loop();
        QueuePair dropped = loop();
        MemoryRegion revoked = domain.allocate(8, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
        Bundle provider = Stream.of(runtime.context().getBundles())
                .filter(bundle -> bundle.getLocation().endsWith("ibverbs"))
                .findFirst()
                .orElseThrow();
        assertThat(kept.write(8, memory, 0, 8, revoked.remote(), 0, SIGNALED)).isTrue();

        provider.stop();
        assertThat(device.state()).isEqualTo(DeviceState.PARKED);
        dropped.close();
        revoked.close();
        provider.start();

        assertThat(next()).isEqualTo(8);
        assertThat(kept.write(9, memory, 0, 8, revoked.remote(), 0, SIGNALED)).isTrue();
        await().atMost(PATIENCE)
                .until(() -> completions.poll(
                                1,
                                completion ->
                                        assertThat(completion.status()).isEqualTo(CompletionStatus.REM_ACCESS_ERR))
                        > 0);
        assertThat(runtime.admin().queuePairs("rxe0"))
                .extracting(QueuePairInfo::number)
                .contains(kept.number())
                .doesNotContain(dropped.number());
    }

    private QueuePair loop() {
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
        pair.connect(pair.endpoint());
        return pair;
    }

    private QueuePair datagramPair() {
        QueuePair pair = domain.createQueuePair(QueuePairSpec.datagram(completions));
        pair.activate(1);
        return pair;
    }

    private long next() {
        List<Long> ids = new ArrayList<>();
        await().atMost(PATIENCE)
                .until(() -> completions.poll(1, completion -> {
                            assertThat(completion.succeeded())
                                    .as(completion.explain())
                                    .isTrue();
                            ids.add(completion.id());
                        })
                        > 0);
        return ids.getFirst();
    }

    private static void assertRefused(Errno errno, Runnable verb, String... words) {
        assertThatExceptionOfType(VerbsException.class)
                .isThrownBy(verb::run)
                .withMessageContainingAll(words)
                .extracting(VerbsException::errno)
                .isEqualTo(errno);
    }
}
