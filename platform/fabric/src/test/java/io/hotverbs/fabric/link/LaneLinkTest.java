package io.hotverbs.fabric.link;

import static io.hotverbs.fabric.link.Recorder.A;
import static io.hotverbs.fabric.link.Recorder.B;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.spi.Route;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both media keep the same contract. */
class LaneLinkTest {
    private static final int QUEUES = 3;

    @TempDir
    Path folder;

    private final LocalSwitch localSwitch = new LocalSwitch();
    private final Recorder recorder = new Recorder();

    private LaneLink plug(String kind, Gid address) {
        return kind.equals("shm")
                ? SharedMemoryPort.plug(new Rendezvous(folder, "roce"), address, QUEUES)
                : localSwitch.plug(address, QUEUES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void packetsOfAnySizeArriveWholeAndInOrderLapAfterLap(String kind) {
        var random = new SplittableRandom(1);
        try (LaneLink a = plug(kind, A);
                LaneLink b = plug(kind, B)) {
            Route route = a.resolve(B);
            int fullLanes = 0;
            for (int number = 0; number < 200_000; number++) {
                int length = 12 + random.nextInt(number / 5000 % 2 == 0 ? 150 : 9000);
                while (!Recorder.send(route, number, length)) {
                    fullLanes++;
                    b.receive(recorder, 1 + random.nextInt(100));
                }
            }
            a.flush();
            assertThat(recorder.drain(b))
                    .isEqualTo(IntStream.range(0, 200_000).boxed().toList());
            assertThat(fullLanes).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void eachPacketWakesAnArmedReceiver(String kind) {
        try (LaneLink a = plug(kind, A);
                LaneLink b = plug(kind, B)) {
            Route route = a.resolve(B);
            InterruptLine line = b.line(0);
            b.onInterrupt(line::raise);
            for (int number = 0; number < 3; number++) {
                assertThat(b.arm()).isEqualTo(Long.MAX_VALUE);
                Recorder.send(route, number, 16);
                a.flush();

                line.sleep(1, Long.MAX_VALUE);

                assertThat(recorder.drain(b)).endsWith(number);
            }
        }
    }

    private static QueuePairAttributes toQueue(int queue) {
        return QueuePairAttributes.NONE.with(QueuePairAttribute.DEST_QPN, (queue << MultiQueueLink.QUEUE_SHIFT) + 100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void aPacketGoesToTheQueueThatItsPairsNumberNamesAndWakesThatAlone(String kind) {
        var woken = new ConcurrentLinkedQueue<Integer>();
        try (LaneLink a = plug(kind, A);
                LaneLink b = plug(kind, B)) {
            IntStream.range(0, QUEUES).forEach(queue -> b.queue(queue).onInterrupt(() -> woken.add(queue)));
            Route route = a.queue(1).resolve(B, toQueue(2));
            IntStream.range(0, QUEUES).forEach(queue -> b.queue(queue).arm());
            woken.clear();
            Recorder.send(route, 12, 16);
            a.queue(1).flush();

            await().until(() -> !woken.isEmpty());
            assertThat(woken).containsExactly(2);
            assertThat(a.isOnFirstQueue(route)).isFalse();
            assertThat(recorder.drain(b)).isEmpty();
            assertThat(recorder.drain(b.queue(2))).containsExactly(12);

            Recorder.send(a.queue(1).resolve(B, toQueue(QUEUES)), 10, 16);
            a.queue(1).flush();
            assertThat(recorder.drain(b)).as("with a queue that the peer lacks").endsWith(10);
        }
    }

    @Test
    void aReleasedPeerGetsOneLaneFromTheFirstQueue() throws IOException {
        try (LaneLink a = plug("shm", A);
                var released = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            new Rendezvous(folder, "roce").listen(released, B);
            var dialled = CompletableFuture.supplyAsync(() -> a.queue(2).resolve(B, toQueue(1)));
            try (SocketChannel socket = released.accept()) {
                ByteBuffer greeting = ByteBuffer.allocate(20);
                socket.read(greeting);
                socket.write(ByteBuffer.allocate(1));

                assertThat(greeting.getInt(0)).as("the protocol").isOne();
                assertThat(a.isOnFirstQueue(dialled.join())).isTrue();
                assertThat(a.resolve(B)).isSameAs(dialled.join());
            }
        }
    }

    @Test
    void aLaneToAQueueThatNobodyServesIsGivenBack() throws IOException {
        try (LaneLink b = plug("shm", B)) {
            try (LaneLink a = plug("shm", A)) {
                a.resolve(B, toQueue(1));
                assertThat(mappedLanes()).isEqualTo(4);
            }
            await().until(() -> recorder.drain(b).isEmpty() && mappedLanes() == 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void aDepartureIsReportedAfterTheLastPacketAndEndsThePause(String kind) {
        try (LaneLink a = plug(kind, A)) {
            Route toB;
            try (LaneLink b = plug(kind, B)) {
                toB = a.resolve(B);
                Route toA = b.resolve(A);
                IntStream.range(0, 20).forEach(number -> Recorder.send(toA, number, 16));
                b.setPaused(true);
                assertThat(toB.isPaused()).isTrue();
            }
            await().until(() -> !toB.isPaused());
            await().until(() -> recorder.drain(a).contains(Recorder.LOST));

            assertThat(recorder.events).hasSize(21).endsWith(19, Recorder.LOST);
            assertThatThrownBy(() -> a.resolve(B))
                    .hasMessageContaining("no card on the " + kind + " link has the address");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void anAddressIsTakenOnce(String kind) {
        try (LaneLink a = plug(kind, A)) {
            assertThatThrownBy(() -> plug(kind, a.address())).hasMessageContaining("EEXIST");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void burstsGoOnlyToACardThatHasAcceptedThem(String kind) {
        try (LaneLink a = plug(kind, A);
                LaneLink b = plug(kind, B)) {
            Route route = a.resolve(B);
            assertThat(route.burstBytes()).isZero();

            b.acceptBursts();

            assertThat(route.burstBytes()).isEqualTo(Lane.BURST_BYTES);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, Lane.TO_GROUP | 4, Lane.TO_GROUP | 100_000, Lane.BATCH, Lane.BATCH | 100_000})
    void aLengthThatNoSenderWouldPublishIsSkipped(int published) {
        try (LaneLink b = plug("local", B)) {
            Lane lane = Lane.allocate();
            b.addRxLane(A, 0, lane);
            lane.publish(0, published);
            lane.memory.set(JAVA_INT_UNALIGNED, lane.place(1, 0, 16, 0), 0x700);
            lane.publish(1, 16);

            assertThat(recorder.drain(b)).containsExactly(0x700);
        }
    }

    @Test
    void aSenderTakesNoLengthFromMemoryThatItsPeerCanWrite() {
        try (LaneLink a = plug("local", A);
                LaneLink b = plug("local", B)) {
            Route route = a.resolve(B);
            Recorder.send(route, 7, 16);
            route.buffer().set(JAVA_INT_UNALIGNED, Lane.SENDERS_BATCH, -1);
            a.flush();

            assertThat(recorder.drain(b)).containsExactly(7);
        }
    }

    @Test
    void aDepartedPeersLanesAreGivenBackWhileItsRoutesAreStillHeld() throws IOException {
        try (LaneLink a = plug("shm", A)) {
            Route toB;
            Route toA;
            try (LaneLink b = plug("shm", B)) {
                toB = a.resolve(B);
                toA = b.resolve(A);
                assertThat(mappedLanes()).isEqualTo(4);
            }

            await().until(() -> recorder.drain(a).contains(Recorder.LOST) && mappedLanes() == 0);
            assertThat(Recorder.send(toB, 1, 9000)).isTrue();
            assertThat(Recorder.send(toA, 1, 9000)).isTrue();
        }
    }

    @Test
    void theLaneOfARefusedConnectionIsGivenBack() throws IOException {
        try (LaneLink a = plug("shm", A);
                var rude = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            new Rendezvous(folder, "roce").listen(rude, B);
            var dialled = CompletableFuture.supplyAsync(() -> a.resolve(B));
            rude.accept().close();

            assertThatThrownBy(dialled::join).hasMessageContaining("cannot reach");
            assertThat(mappedLanes()).isZero();
        }
    }

    @Test
    void aSocketThatACleanerHasDeletedComesBack() throws IOException {
        try (LaneLink a = plug("shm", A);
                LaneLink b = plug("shm", B)) {
            Path socket = new Rendezvous(folder, "roce").socketOf(B);
            Files.delete(socket);
            await().until(() -> Files.exists(socket));

            Recorder.send(a.resolve(B), 7, 16);
            a.flush();
            assertThat(recorder.drain(b)).containsExactly(7);
        }
        assertThat(files()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void dialingNobodyListsTheCards(String kind) {
        try (LaneLink a = plug(kind, A);
                var _ = plug(kind, B)) {
            assertThatThrownBy(() -> a.resolve(new Gid(0, 3)))
                    .hasMessageContainingAll("there are [" + A + ", " + B + "]", "EHOSTUNREACH");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm"})
    void aCardThatCannotAnswerSaysWhy(String kind) {
        try (LaneLink a = plug(kind, A);
                LaneLink b = plug(kind, B)) {
            Route route = a.resolve(B);
            await().until(() -> {
                b.refuse(A, new VerbsException(Errno.ENOMEM, "no room"));
                return recorder.drain(a).contains(Recorder.LOST);
            });

            assertThat(a.refusalOf(route).orElseThrow()).hasMessage("no room (ENOMEM)");
        }
    }

    @Test
    void anInterruptedCallerIsToldSo() {
        try (LaneLink a = plug("shm", A);
                var _ = plug("shm", B)) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> a.resolve(B)).hasMessageEndingWith("interrupted (EINTR)");

            assertThat(Thread.interrupted()).isTrue();
            assertThat(a.resolve(B).destination()).isEqualTo(B);
        }
    }

    private long mappedLanes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(mapping -> mapping.contains(folder.toString()))
                .count();
    }

    @Test
    void onlyPrivateSocketsExistWhileCardsDoAndNothingAfterwards() throws IOException {
        try (LaneLink a = plug("shm", A);
                LaneLink b = plug("shm", B)) {
            a.resolve(b.address());

            assertThat(files()).hasSize(2);
            for (Path socket : files()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                        .isEqualTo("rw-------");
            }
        }
        assertThat(files()).isEmpty();
    }

    @Test
    void whatAKilledProcessLeftIsSweptUp() throws IOException {
        var rendezvous = new Rendezvous(folder, "roce");
        try (var dead = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            rendezvous.listen(dead, B);
            rendezvous.createLane(B);
        }
        assertThat(files()).hasSize(2);

        try (LaneLink a = plug("shm", A)) {
            assertThat(files()).containsExactly(rendezvous.socketOf(a.address()));
        }
    }

    @Test
    void anotherUsersSocketIsRefused() throws IOException {
        var rendezvous = new Rendezvous(folder, "roce");
        UserPrincipal someoneElse =
                folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
        try (LaneLink a = plug("shm", A);
                var socket = SocketChannel.open(UnixDomainSocketAddress.of(rendezvous.socketOf(a.address())))) {
            assertThatThrownBy(() -> Rendezvous.requireSameUser(socket, someoneElse))
                    .hasMessageContaining("belongs to the user");
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
