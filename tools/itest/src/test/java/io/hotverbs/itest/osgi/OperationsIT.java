package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventHandler;

/** Firmware, rollback, pins, dry runs and the history. */
public class OperationsIT extends UnderTraffic {

    /** The edition that is not the module's main jar lies beside it. */
    private void startEditions(String module, String other) throws BundleException {
        start(module);
        Path main = jarOf(module);
        context.installBundle(
                        main.resolveSibling(String.valueOf(main.getFileName()).replace(".jar", "-" + other + ".jar"))
                                .toUri()
                                .toString())
                .start();
    }

    @Test
    public void firmwareMovesAHip08BetweenItsEditionsUnlessASharedQueueIsLive() throws Exception {
        startEditions("provider.hip08", "base");
        replug("hip08");

        inMidTraffic(() -> assertEquals(
                "hip08:1.1.0",
                devices.flash("left", "0.263.999", SwapMode.FOR_REAL).to()));
        inMidTraffic(() -> assertEquals(
                "hip08:2.1.0",
                devices.flash("left", "0.264.005 (HW_01)", SwapMode.FOR_REAL).to()));
        assertEquals("0.264.005", service("left").firmware());

        service("left").open().createProtectionDomain().createSharedReceiveQueue(4, 1);
        for (SwapMode mode : SwapMode.values()) {
            assertRefused("hip08:1.1.0 lacks SHARED_RECEIVE_QUEUES", () -> devices.flash("left", "0.263", mode));
        }
        assertRefused("firmware must be up to three numbers", () -> devices.flash("left", "new", SwapMode.FOR_REAL));
    }

    @Test
    public void firmwareMovesAnHfi1AndKeepsItsExtension() throws Exception {
        startEditions("provider.hfi1", "early");
        start("tidrdma");
        replug("hfi1");

        inMidTraffic(() ->
                assertContains(devices.flash("left", "v1.24", SwapMode.FOR_REAL).to(), "hfi1:1.1.0+tidrdma"));
        assertFalse(service("left").supports(Capability.LINK_RESET));
        assertRefused("needs firmware 1.25.0 or later, and the card has 1.24", () -> devices.rollBack("left"));
        inMidTraffic(() ->
                assertContains(devices.flash("left", "v1.25", SwapMode.FOR_REAL).to(), "hfi1:2.1.0+tidrdma"));
        assertTrue(service("left").supports(Capability.LINK_RESET));
    }

    @Test
    public void aRescanMatchesACardThatWasFlashedOutside() throws Exception {
        startEditions("provider.hip08", "base");
        replug("hip08");
        devices.swap("right", "hip08:1");

        inMidTraffic(() -> {
            var card = configurations.getFactoryConfiguration(CardAdmin.FACTORY_PID, "left", "?");
            var settings = card.getProperties();
            settings.put("firmware", "0.1");
            card.update(settings);
            await("it is flashed", () -> device("left").firmware().equals("0.1"));
            assertEquals("2.1.0", device("left").providerVersion());

            assertEquals(
                    List.of("left hip08:1.1.0"),
                    devices.rescan().stream()
                            .map(swap -> swap.device() + " " + swap.to())
                            .toList());
            assertEquals(List.of(), devices.rescan());
        });
    }

    @Test
    public void aCardWithoutAMatchIsListedWithTheReason() throws Exception {
        cards.plug(CardSpec.of("old", "hip08").firmware("0.1"));
        assertContains(device("old").reason(), "no provider for the PCI id 19e5:a222");

        start("provider.hip08");

        await(
                "the reason is new",
                () -> device("old")
                        .reason()
                        .contains("hip08:2.1.0 needs firmware 0.264.0 or later, and the card has 0.1"));
        MatchReport.Verdict verdict = devices.match("old").verdicts().getFirst();
        assertFalse(verdict.matches() || verdict.won());
        assertContains(verdict.needs(), "firmware 0.264.0 or later, flags srq");
        devices.flash("old", "0.264", SwapMode.FOR_REAL);
        await("it has a service", () -> service("old") != null);
    }

    @Test
    public void aDryRunGoesThroughPrepareAndLeavesNothing() throws IOException {
        int bundles = context.getBundles().length;
        List<SwapRecord> history = devices.history();
        Path jar = saboteur("restore throws");

        inMidTraffic(() -> assertEquals(
                new SwapReport("left", "sim:0.2.0", "saboteur:7.0.0", Duration.ZERO, 1, true),
                devices.swap("left", jar, SwapMode.DRY_RUN)));
        assertTrue(devices.flash("left", "9", SwapMode.DRY_RUN).dryRun());

        assertEquals(
                List.of("sim", "1.0.0", bundles),
                List.of(device("left").provider(), device("left").firmware(), context.getBundles().length));
        Path unprepared = saboteur("prepare throws");
        assertRefused("sabotage in prepare", () -> devices.swap("left", unprepared, SwapMode.DRY_RUN));
        assertEquals(history, devices.history());
    }

    @Test
    public void eachRollbackGoesOneFurtherBack() throws IOException {
        devices.swap("left", providerJar("2.0.0", Map.of()));
        devices.swap("left", providerJar("3.0.0", Map.of()));

        inMidTraffic(() -> assertEquals("sim:2.0.0", devices.rollBack("left").to()));
        inMidTraffic(() -> assertEquals("sim:0.2.0", devices.rollBack("left").to()));

        assertRefused("no earlier provider", () -> devices.rollBack("left"));
        assertEquals(
                "[FIRST_MATCH, REQUEST, REQUEST, ROLLBACK, ROLLBACK]",
                devices.history().stream()
                        .filter(swap -> swap.device().equals("left"))
                        .map(SwapRecord::cause)
                        .toList()
                        .toString());
    }

    @Test
    public void aPinnedDeviceTakesNoOtherProvider() throws Exception {
        devices.swap("left", providerJar("2.0.0", Map.of()));
        assertEquals(List.of("won it comes first of those that match", "lost sim:2.0.0 comes before it"), verdicts());

        inMidTraffic(() -> assertEquals("sim:0.2.0", devices.pin("left", "sim:0.2")));

        assertEquals(
                List.of("lost the device is pinned to sim:0.2.0", "won the device is pinned to sim:0.2.0"), verdicts());
        assertRefused("pinned to sim:0.2.0", () -> devices.swap("left", "sim:2"));
        inMidTraffic(() -> {
            bundle("io.hotverbs.provider.sim").stop();
            await("the search has failed", () -> device("left").reason().contains("pinned"));
            devices.unpin("left");
            assertEquals("2.0.0", device("left").providerVersion());
        });
    }

    private List<String> verdicts() {
        return devices.match("left").verdicts().stream()
                .map(verdict -> (verdict.won() ? "won " : "lost ") + verdict.reason())
                .toList();
    }

    @Test
    public void swapsReachEventAdminAndFlightRecorder() throws Exception {
        BlockingQueue<Event> events = new LinkedBlockingQueue<>();
        context.registerService(
                EventHandler.class,
                (EventHandler) events::add,
                FrameworkUtil.asDictionary(
                        Map.of("event.topics", "io/hotverbs/swap/*", "event.filter", "(cause=REQUEST)")));
        Path dump = folder.newFile().toPath();
        SwapReport made;
        try (var recording = new jdk.jfr.Recording()) {
            recording.start();
            made = devices.swap("left", "sim");
            assertThrows(VerbsException.class, () -> devices.swap("right", "none"));
            recording.dump(dump);
        }

        assertEquals(SwapRecord.DONE_TOPIC, events.poll(1, TimeUnit.MINUTES).getTopic());
        Event failed = events.poll(1, TimeUnit.MINUTES);
        assertEquals(
                List.of(SwapRecord.FAILED_TOPIC, devices.history().getLast()),
                List.of(failed.getTopic(), failed.getProperty("record")));
        List<RecordedEvent> recorded = RecordingFile.readAllEvents(dump).stream()
                .filter(event -> event.getEventType().getName().equals("io.hotverbs.Swap"))
                .toList();
        assertEquals(made.pause(), recorded.getFirst().getDuration("pause"));
        assertContains(recorded.getLast().getString("failure"), "no active provider is named 'none'");
    }

    @Test
    @SuppressWarnings("unchecked")
    public void aConsumerFollowsFromAnHfi1ToAHip08() throws Exception {
        start("provider.hfi1");
        start("provider.hip08");
        cards.plug(CardSpec.of("road-hfi", "hfi1"));
        cards.plug(CardSpec.of("road-hns", "hip08"));
        Object follower =
                context.getService(context.getServiceReferences(IntSupplier.class.getName(), "(follower=true)")[0]);

        List<String> carriers = ((Function<Runnable, List<String>>) follower).apply(() -> cards.unplug("road-hfi"));

        assertEquals(
                Map.of("road-hfi", 8L, "road-hns", 8L),
                carriers.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting())));
        assertEquals(1, ((IntSupplier) follower).getAsInt());
    }

    @Test
    public void aRollbackPassesOverAStopgapAndOverWhatIsGone() throws Exception {
        for (String version : List.of("2.0.0", "3.0.0", "4.0.0")) {
            devices.swap("left", providerJar(version, Map.of()));
        }
        List<Bundle> bundles = devices.providers().stream()
                .map(provider -> context.getBundle(provider.bundleId()))
                .toList();
        bundles.get(2).uninstall();
        devices.swap("left", "sim:4");
        bundles.get(3).stop();
        await("it has a stopgap", () -> "2.0.0".equals(device("left").providerVersion()));
        bundles.get(3).start();
        await("it is back", () -> "4.0.0".equals(device("left").providerVersion()));

        inMidTraffic(() -> assertEquals("sim:2.0.0", devices.rollBack("left").to()));
        inMidTraffic(() -> assertEquals("sim:0.2.0", devices.rollBack("left").to()));
    }
}
