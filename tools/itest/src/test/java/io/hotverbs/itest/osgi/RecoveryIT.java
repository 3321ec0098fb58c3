package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.hotverbs.itest.consumer.Saboteur;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Test;

/** Providers that pass their rehearsal, take over a device, and then go wrong. */
public class RecoveryIT extends UnderTraffic {
    private static final String SABOTEUR = "saboteur:7.0.0";

    @After
    public void endSabotage() {
        System.clearProperty(Saboteur.HANGING);
        System.clearProperty(Saboteur.ARMED);
    }

    private static void arm() {
        System.setProperty(Saboteur.ARMED, "true");
    }

    private Loop loopOnThird(Path provider) throws Exception {
        cards.plug(CardSpec.of("third", "sim"));
        Loop loop = Loop.on(service("third"));
        devices.swap("third", provider);
        return loop;
    }

    private void awaitRecovery(String name, String fault) throws Exception {
        await("it is in quarantine", () -> !devices.quarantine().isEmpty());
        assertEquals("sim", device(name).provider());
        assertEquals(SABOTEUR, devices.quarantine().getFirst().provider());
        assertContains(devices.quarantine().getFirst().reason(), fault);
        assertEquals(SwapRecord.Cause.RECOVERY, devices.history().getLast().cause());
    }

    @Test
    public void aThrowThatHasChangedNothingCostsNothing() throws Exception {
        Device left = service("left");
        devices.swap("left", saboteur("traffic throws"));
        inMidTraffic(() -> {
            arm();
            awaitRecovery("left", "on left it failed: java.lang.IllegalStateException: sabotage in traffic");
        });
        assertEquals(DeviceState.ACTIVE, left.state());
    }

    @Test
    public void aPairWhosePostThrowsIsFlushedAndItsNeighbourGoesOn() throws Exception {
        cards.plug(CardSpec.of("third", "sim"));
        Context opened = service("third").open();
        ProtectionDomain domain = opened.createProtectionDomain();
        CompletionQueue queue = opened.createCompletionQueue(16);
        var victim = new Loop(domain, queue);
        var neighbour = new Loop(domain, queue);
        devices.swap("third", saboteur("post throws"));
        neighbour.receive(1);
        neighbour.send(2);
        neighbour.receive(3);
        victim.receive(4);

        arm();
        victim.send(5);
        neighbour.send(6);
        victim.send(7);

        assertEquals(
                List.of(
                        "1 SUCCESS",
                        "2 SUCCESS",
                        "3 SUCCESS",
                        "4 WR_FLUSH_ERR",
                        "5 WR_FLUSH_ERR",
                        "6 SUCCESS",
                        "7 WR_FLUSH_ERR"),
                victim.await(7));
        assertEquals(
                new AsyncEvent(AsyncEvent.Type.QP_FATAL, victim.pair),
                opened.awaitEvent(Duration.ZERO).orElseThrow());
        assertEquals(Optional.empty(), opened.awaitEvent(Duration.ZERO));
        assertEquals(QueuePairState.ERROR, victim.pair.state());
        victim.pair.modify(QueuePairAttributes.moveTo(QueuePairState.RESET));
        victim.pair.connect(victim.pair.endpoint());
        victim.assertWorks();
    }

    @Test
    public void aCallerThatSleepsInTheProviderIsFreedAndKeepsNoInterrupt() throws Exception {
        Loop loop = loopOnThird(saboteur("post sleeps"));
        arm();
        loop.assertWorks();
        assertFalse(Thread.interrupted());
        awaitRecovery("third", "hung for 400 ms in " + Saboteur.class.getName() + ".strikeIn");
    }

    @Test
    public void aCallerThatIgnoresItsInterruptIsLeftBehindAndDoesNoHarmWhenItWakes() throws Exception {
        Loop loop = loopOnThird(saboteur("post hangs"));
        loop.receive(1);
        arm();
        var hung = CompletableFuture.runAsync(() -> loop.send(2));
        awaitRecovery("third", "hung");
        assertEquals(List.of("1 WR_FLUSH_ERR"), loop.await(1));

        loop.pair.modify(QueuePairAttributes.moveTo(QueuePairState.RESET));
        loop.pair.connect(loop.pair.endpoint());
        loop.assertWorks();
        Map<Counter, Long> before = service("third").counters();
        System.clearProperty(Saboteur.HANGING);
        assertContains(
                assertThrows(ExecutionException.class, () -> hung.get(1, TimeUnit.MINUTES))
                        .getMessage(),
                "EIO");
        assertEquals(before, service("third").counters());
        loop.assertWorks();
        assertEquals("sim", device("third").provider());
    }

    @Test
    public void aProgressThreadThatHangsIsReplaced() throws Exception {
        Loop loop = loopOnThird(saboteur("traffic hangs"));
        arm();
        loop.send(2);
        awaitRecovery("third", "hung");
        assertEquals(List.of("2 WR_FLUSH_ERR"), loop.await(1));

        // Nobody polls here, so only a progress thread can place the WRITE.
        Context opened = service("third").open();
        ProtectionDomain domain = opened.createProtectionDomain();
        MemoryRegion region = domain.allocate(2, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(opened.createCompletionQueue(1)));
        pair.connect(pair.endpoint());
        region.memory().set(ValueLayout.JAVA_BYTE, 0, (byte) 7);
        assertTrue(pair.write(0, region, 0, 1, region.remote(), 1, SendFlags.NONE));
        await("it has arrived", () -> region.memory().get(ValueLayout.JAVA_BYTE, 1) == 7);
    }

    @Test
    public void aProviderThatStallsOnProbationIsRolledBack() throws Exception {
        assertStallsAreRolledBack("traffic stalls");
    }

    @Test
    public void soIsOneThatComputesForTooLong() throws Exception {
        assertStallsAreRolledBack("traffic spins");
    }

    private void assertStallsAreRolledBack(String fault) throws Exception {
        configure("io.hotverbs.core", Map.of("probation.ms", 600_000));
        Loop loop = loopOnThird(saboteur(fault));
        assertTrue(devices.probation("third").isPresent());
        arm();
        await("it is rolled back", () -> {
            loop.assertWorks();
            return "sim".equals(device("third").provider());
        });
        awaitRecovery("third", "stalled on probation");
        assertEquals(Optional.empty(), devices.probation("third"));
        loop.assertWorks();
    }

    @Test
    public void soIsOneThatGivesErrors() throws Exception {
        Loop loop = loopOnThird(saboteur("poll misreports"));
        arm();
        loop.receive(1);
        loop.send(2);
        assertContains(loop.await(2).toString(), "GENERAL_ERR");
        awaitRecovery("third", "failed 1 queue pairs on probation, the last with GENERAL_ERR");
    }

    @Test
    public void aPredecessorThatCannotReadTheStateStartsAfresh() throws Exception {
        Loop loop = loopOnThird(saboteur("traffic throws", "other.1", "sim.1,other.1"));
        loop.receive(1);
        arm();
        assertEquals(List.of("1 WR_FLUSH_ERR"), loop.await(1));
        awaitRecovery("third", "sabotage");
        assertEquals("sim.1", devices.match("third").format());
        Loop.on(service("third")).assertWorks();
    }

    @Test
    public void aControlVerbThatSleepsIsFreedToo() throws Exception {
        Loop loop = loopOnThird(saboteur("modify sleeps"));
        arm();
        loop.pair.modify(QueuePairAttributes.moveTo(QueuePairState.ERROR));
        assertFalse(Thread.interrupted());
        awaitRecovery("third", "hung");
    }

    @Test
    public void aCardCanBePulledWhileItsProviderHangs() throws Exception {
        Loop loop = loopOnThird(saboteur("post hangs"));
        arm();
        Thread.ofPlatform().start(new FutureTask<>(() -> loop.send(2), true));
        await("it hangs", () -> Boolean.getBoolean(Saboteur.HANGING));
        CompletableFuture.runAsync(() -> cards.unplug("third")).get(1, TimeUnit.MINUTES);
        assertEquals(2, devices.devices().size());
    }

    @Test
    public void aCallerThatRunsOutOfStackCostsNoProviderItsName() throws Exception {
        cards.plug(CardSpec.of("third", "sim"));
        CompletionQueue queue = service("third").open().createCompletionQueue(1);
        assertThrows(StackOverflowError.class, () -> pollDeeper(queue));
        await("it is active", () -> device("third").state() == DeviceState.ACTIVE);
        Loop.on(service("third")).assertWorks();
        assertEquals(List.of(), devices.quarantine());
    }

    private int pollDeeper(CompletionQueue queue) {
        return queue.poll(1, _ -> {}) > 0 ? 0 : 1 + pollDeeper(queue);
    }

    @Test
    public void theLastGoodProviderIsTakenThoughAnotherDeviceWasRolledBackFromIt() throws Exception {
        Path faulty = saboteur("traffic throws");
        cards.plug(CardSpec.of("third", "sim"));
        Loop loop = Loop.on(service("third"));
        devices.swap("left", faulty);
        devices.swap("left", "sim");
        devices.swap("third", SABOTEUR);
        devices.rollBack("left");
        devices.swap("left", "sim");
        arm();
        loop.assertWorks();
        await("it is back", () -> "sim".equals(device("third").provider()));
    }

    @Test
    public void aPinGivesWayToARecovery() throws Exception {
        Loop loop = loopOnThird(saboteur("traffic throws"));
        devices.pin("third", null);
        arm();
        loop.assertWorks();
        awaitRecovery("third", "sabotage");
        await("the pin is gone", () -> device("third").pinnedTo() == null);
    }

    /** Only the saboteur drives this card. */
    private void plugCardWithOneProvider(String fault) throws Exception {
        context.installBundle(copyOf(
                                "saboteur",
                                "7.0.0",
                                Map.of(
                                        "Fault",
                                        fault,
                                        "Provide-Capability",
                                        "io.hotverbs.provider;io.hotverbs.provider=saboteur;pci=\"19e5:a222\";writes=sim.1;reads=sim.1"))
                        .toUri()
                        .toString())
                .start();
        cards.plug(CardSpec.of("third", "hip08"));
    }

    @Test
    public void theOnlyProviderIsStartedAgain() throws Exception {
        plugCardWithOneProvider("traffic throws once");
        Loop loop = Loop.on(service("third"));
        arm();
        loop.assertWorks();
        assertEquals(SwapRecord.Cause.RECOVERY, devices.history().getLast().cause());
        assertEquals(List.of(), devices.quarantine());
    }

    @Test
    public void aDeviceIsLostWhenNoProviderIsLeftAndEveryCallerWakes() throws Exception {
        plugCardWithOneProvider("traffic throws");
        Context opened = service("third").open();
        CompletionChannel channel = opened.createCompletionChannel();
        CompletionQueue queue = opened.createCompletionQueue(4);
        var onChannel = new FutureTask<>(() -> channel.await(Duration.ofDays(1)));
        var onEvents = new FutureTask<>(() -> opened.awaitEvent(Duration.ofDays(1)));
        List<Thread> callers =
                Stream.of(onChannel, onEvents).map(Thread.ofPlatform()::start).toList();
        await(
                "both are blocked",
                () -> callers.stream().allMatch(caller -> caller.getState() == Thread.State.TIMED_WAITING));

        inMidTraffic(() -> {
            arm();
            VerbsException loss =
                    assertThrows(VerbsException.class, () -> await("it is lost", () -> queue.poll(1, _ -> {}) < 0));
            assertContains(loss.getMessage(), "sabotage in traffic, and no other can take over");
        });

        assertEquals(
                AsyncEvent.Type.DEVICE_FATAL,
                onEvents.get(1, TimeUnit.MINUTES).orElseThrow().type());
        assertContains(
                assertThrows(ExecutionException.class, () -> onChannel.get(1, TimeUnit.MINUTES))
                        .getMessage(),
                "ENODEV");
        assertEquals(
                List.of(DeviceState.ACTIVE, DeviceState.ACTIVE, DeviceState.LOST),
                devices.devices().stream().map(DeviceInfo::state).toList());
    }
}
