package io.hotverbs.core;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Loopback;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a caller does wrong, it gets an exception or a failed completion, and memory outside the region is safe. */
class MisuseTest {
    private static final int GUARD = 4096;
    private static final int BYTES = 8192;
    private static final long[] EDGES = {
        Long.MIN_VALUE,
        -BYTES,
        -1,
        0,
        1,
        BYTES - 8,
        BYTES - 1,
        BYTES,
        BYTES + 1,
        1L << 31,
        1L << 32,
        (1L << 32) + 8,
        Long.MAX_VALUE - 8,
        Long.MAX_VALUE
    };

    private final Loopback loop = new Loopback();
    private final CompletionQueue completions = loop.context.createCompletionQueue(64);
    private final QueuePairSpec spec =
            QueuePairSpec.reliable(completions).inlineBytes(64).signalAll();

    @AfterEach
    void close() {
        loop.close();
    }

    @Test
    void everyHandleRefusesUseAfterCloseAndIgnoresASecondClose() throws Exception {
        CompletionChannel channel = loop.context.createCompletionChannel();
        CompletionQueue queue =
                loop.context.createCompletionQueue(CompletionQueueSpec.of(4).channel(channel));
        SharedReceiveQueue shared = loop.domain.createSharedReceiveQueue(4, 1);
        MemoryRegion region = loop.domain.allocate(64, LOCAL_WRITE);
        MemoryWindow window = loop.domain.createWindow(MemoryWindow.Type.TYPE_2);
        FastRegion fast = loop.domain.createFastRegion();
        AddressHandle address =
                loop.domain.createAddressHandle(1, loop.context.device().gid());
        QueuePair pair = loop.connected(spec);
        QueuePair datagrams = loop.domain.createQueuePair(QueuePairSpec.datagram(queue));
        datagrams.attachMulticast(Gid.parse("ff0e::1"));
        SendBatch batch = pair.newSendBatch().send(1, SIGNALED);

        loop.context.close();
        for (AutoCloseable handle : List.of(
                channel, queue, shared, region, window, fast, address, pair, datagrams, loop.domain, loop.context)) {
            handle.close();
        }

        List<ThrowingCallable> uses = List.of(
                () -> channel.await(Duration.ZERO),
                () -> queue.poll(1, _ -> {}),
                queue::arm,
                () -> queue.resize(8),
                () -> shared.receive(1, region, 0, 8),
                () -> shared.armLimit(1),
                () -> shared.resize(8),
                () -> region.reregister(loop.domain, Arena.ofAuto().allocate(8)),
                () -> pair.send(1, region, 0, 8, SIGNALED),
                () -> pair.send(1, region, 0, 8, INLINE),
                () -> pair.receive(1, region, 0, 8),
                () -> pair.bind(1, window, region, 0, 8, SIGNALED),
                () -> pair.invalidate(1, 1, SIGNALED),
                () -> pair.fastRegister(1, fast, Arena.ofAuto().allocate(8), SIGNALED),
                () -> datagrams.sendTo(1, region, 0, 8, new Destination(address, 1, 1), SIGNALED),
                () -> pair.modify(QueuePairAttributes.NONE),
                pair::state,
                pair::counters,
                batch::post,
                () -> loop.domain.allocate(8),
                loop.domain::createFastRegion,
                loop.context::createProtectionDomain,
                () -> loop.context.awaitEvent(Duration.ZERO));
        uses.forEach(use -> assertThatThrownBy(use).isInstanceOf(VerbsException.class));
        assertThatThrownBy(() -> region.memory().get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
        assertThat(loop.context.device().state()).isEqualTo(DeviceState.ACTIVE);
    }

    @Test
    void noOffsetOrLengthReachesOutsideARegion() {
        MemorySegment guarded =
                Arena.ofAuto().allocate(GUARD + BYTES + GUARD, 8).fill((byte) 0x5a);
        MemoryRegion region = loop.domain.register(
                guarded.asSlice(GUARD, BYTES).fill((byte) 1),
                LOCAL_WRITE,
                REMOTE_WRITE,
                REMOTE_READ,
                REMOTE_ATOMIC,
                Access.WINDOW_BIND);
        MemoryWindow window = loop.domain.createWindow(MemoryWindow.Type.TYPE_1);
        RemoteRegion remote = region.remote();
        for (long offset : EDGES) {
            for (long length : EDGES) {
                boolean inside =
                        offset >= 0 && length >= 0 && length <= BYTES && (length == 0 || offset <= BYTES - length);
                String what = offset + " + " + length;
                assertThat(succeeds(pair -> pair.write(1, region, offset, length, remote, 0, SIGNALED)))
                        .as(what)
                        .isEqualTo(inside);
                assertThat(succeeds(pair -> pair.write(1, region, 0, length, remote, offset, SIGNALED)))
                        .as(what)
                        .isEqualTo(inside);
                assertThat(succeeds(pair -> pair.read(1, region, offset, length, remote, 0, SIGNALED)))
                        .as(what)
                        .isEqualTo(inside);
                assertThat(succeeds(pair -> pair.read(1, region, 0, length, remote, offset, SIGNALED)))
                        .as(what)
                        .isEqualTo(inside);
                assertThat(succeeds(pair -> pair.bind(1, window, region, offset, length, SIGNALED, REMOTE_WRITE)))
                        .as(what)
                        .isEqualTo(inside);
                assertThat(succeeds(pair ->
                                pair.receive(1, region, offset, length) && pair.send(2, region, 0, length, SIGNALED)))
                        .as(what)
                        .isEqualTo(inside);
                assertThat(succeeds(pair -> pair.write(1, region, offset, length, remote, 0, INLINE)))
                        .as(what)
                        .isEqualTo(inside && length <= 64 && offset <= BYTES);
            }
            // Even a forged description of the region gets no further.
            var forged = new RemoteRegion(remote.address() + offset, Long.MAX_VALUE, remote.key());
            assertThat(succeeds(pair -> pair.fetchAndAdd(1, region, 0, forged, 0, 1, SIGNALED)))
                    .as("%d", offset)
                    .isEqualTo(offset == 0 || offset == BYTES - 8);
        }
        assertThat(guarded.asSlice(0, GUARD).toArray(JAVA_BYTE)).containsOnly(0x5a);
        assertThat(guarded.asSlice(GUARD + BYTES).toArray(JAVA_BYTE)).containsOnly(0x5a);
        assertThat(guarded.asSlice(GUARD, BYTES).toArray(JAVA_BYTE)).doesNotContain(0x5a);
    }

    private boolean succeeds(Predicate<QueuePair> post) {
        try (QueuePair pair = loop.connected(spec)) {
            assertThat(post.test(pair)).isTrue();
            return Loopback.next(completions).startsWith("SUCCESS");
        } catch (VerbsException refusal) {
            assertThat(refusal.errno()).isEqualTo(EINVAL);
            return false;
        } finally {
            completions.poll(64, _ -> {});
        }
    }

    @ParameterizedTest
    @CsvSource({"source, LOC_PROT_ERR", "target, REM_ACCESS_ERR"})
    void anArenaClosedUnderTrafficEndsInAProtectionError(String side, String status) {
        loop.device.startProgressThread();
        int length = 8 << 20;
        MemoryRegion lasting = loop.domain.allocate(length, LOCAL_WRITE, REMOTE_WRITE);
        for (int round = 0; round < 20; round++) {
            try (QueuePair pair = loop.connected(spec)) {
                try (Arena arena = Arena.ofShared()) {
                    MemoryRegion doomed = loop.domain.register(arena.allocate(length), LOCAL_WRITE, REMOTE_WRITE);
                    // The SEND finds no receive, so the last WRITE cannot finish before the arena is closed.
                    for (int i = 0; i < 8; i++) {
                        if (i == 7) {
                            pair.send(i, lasting, 0, 0, SIGNALED);
                        }
                        pair.write(
                                i,
                                side.equals("source") ? doomed : lasting,
                                0,
                                length,
                                (side.equals("source") ? lasting : doomed).remote(),
                                0,
                                SIGNALED);
                    }
                    assertThat(Loopback.next(completions)).startsWith("SUCCESS");
                }
                pair.receive(9, lasting, 0, 0);
                List<String> rest = Stream.generate(
                                () -> Loopback.next(completions).split(" ", -1)[0])
                        .limit(9)
                        .toList();
                assertThat(rest).isSubsetOf("SUCCESS", status, "WR_FLUSH_ERR").containsAnyOf(status, "WR_FLUSH_ERR");
                assertThat(pair.state()).isEqualTo(QueuePairState.ERROR);
            }
        }
    }
}
