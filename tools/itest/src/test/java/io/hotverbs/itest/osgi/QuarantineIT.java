package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.hotverbs.itest.consumer.Saboteur;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.After;
import org.junit.Test;

/** How a jar that arrives spreads over the devices, and what keeps a bad one from coming back. */
public class QuarantineIT extends UnderTraffic {
    @After
    public void endSabotage() {
        System.clearProperty(Saboteur.ARMED);
    }

    private void drop(Path jar, long probationMs) throws Exception {
        Path providers = folder.newFolder().toPath();
        configure("io.hotverbs.core", Map.of("probation.ms", probationMs));
        configure("io.hotverbs.depot", Map.of("providers", providers.toString()));
        Files.move(jar, providers.resolve("new.jar"));
        devices.rescan();
    }

    private List<String> devicesOn(String version) {
        return devices.devices().stream()
                .filter(device -> version.equals(device.providerVersion()))
                .map(DeviceInfo::name)
                .toList();
    }

    private MatchReport.Verdict verdictOn(String id, String device) {
        return devices.match(device).verdicts().stream()
                .filter(verdict -> verdict.provider().equals(id))
                .findFirst()
                .orElseThrow();
    }

    @Test
    public void aJarTakesOneBusyDeviceAndTheRestAfterItsProbation() throws Exception {
        cards.plug(CardSpec.of("idle", "sim"));
        drop(providerJar("2.0.0", Map.of()), 500);
        await("all have it", () -> devicesOn("2.0.0").size() == 3);

        List<SwapRecord> arrivals = devices.history().stream()
                .filter(swap -> swap.cause() == SwapRecord.Cause.ARRIVAL)
                .toList();
        assertEquals("left", arrivals.getFirst().device());
        assertTrue(
                arrivals.toString(),
                arrivals.get(1).time().isAfter(arrivals.getFirst().time().plusMillis(490)));
    }

    @Test
    public void aJarThatFailsStopsAtTheFirstDeviceAndIsNotChosenAgain() throws Exception {
        drop(saboteur("traffic throws"), 600_000);
        assertEquals(List.of("left"), devicesOn("7.0.0"));
        inMidTraffic(() -> {
            System.setProperty(Saboteur.ARMED, "true");
            await("it is in quarantine", () -> !devices.quarantine().isEmpty());
        });
        System.clearProperty(Saboteur.ARMED);

        devices.rescan();
        cards.plug(CardSpec.of("third", "sim"));
        assertEquals(List.of(), devicesOn("7.0.0"));
        assertTrue(verdictOn("saboteur:7.0.0", "third").matches());
        assertContains(
                verdictOn("saboteur:7.0.0", "third").reason(),
                "saboteur:7.0.0 is in quarantine, because on left it failed");
        assertEquals("saboteur:7.0.0", devices.swap("third", "saboteur:7").to());
        assertEquals(1, devices.quarantine().size());
    }

    @Test
    public void anApplicationsErrorRollsNothingBackButHoldsTheJarUntilARescan() throws Exception {
        cards.plug(CardSpec.of("a", "sim"));
        Loop loop = Loop.on(service("a"));
        drop(providerJar("2.0.0", Map.of()), 1000);
        assertTrue(loop.pair.receive(1, loop.region, 8, 1));
        loop.send(2);
        assertEquals(List.of("1 LOC_LEN_ERR"), loop.await(2).subList(0, 1));
        await("its probation is over", () -> devices.probation("a").isEmpty());
        assertEquals(List.of(), devices.quarantine());

        await("a rescan takes it on", () -> !devices.rescan().isEmpty());
        await("all have it", () -> devicesOn("2.0.0").size() == 3);
    }

    @Test
    public void aRollbackQuarantinesUntilThatIsLifted() throws Exception {
        devices.swap("left", providerJar("2.0.0", Map.of()));
        devices.rollBack("left");
        assertEquals(
                "left was rolled back from it", devices.quarantine().getFirst().reason());
        assertEquals(
                device("right").providerVersion(),
                devices.swap("right", "sim").to().substring("sim:".length()));
        assertFalse(verdictOn("sim:2.0.0", "right").won());

        assertEquals(
                Errno.ENOENT,
                assertThrows(VerbsException.class, () -> devices.liftQuarantine("sim:3"))
                        .errno());
        assertEquals("sim:2.0.0", devices.liftQuarantine("sim:2").getFirst().provider());
        assertTrue(verdictOn("sim:2.0.0", "right").won());
        assertEquals(List.of(), devicesOn("2.0.0"));
    }

    @Test
    public void theQuarantineAndTheHistoryOutlastTheCore() throws Exception {
        devices.swap("left", providerJar("2.0.0", Map.of()));
        devices.rollBack("left");
        assertThrows(VerbsException.class, () -> devices.swap("left", "no\tsuch\nthing \u00e4%"));
        List<SwapRecord> history = devices.history();
        List<QuarantineInfo> quarantine = devices.quarantine();

        bundle("io.hotverbs.verbs.core").stop();
        bundle("io.hotverbs.verbs.core").start();
        DeviceAdmin restarted = context.getService(context.getServiceReference(DeviceAdmin.class));

        assertEquals(quarantine, restarted.quarantine());
        assertEquals(history, restarted.history().subList(0, history.size()));
        assertEquals(
                List.of("0.2.0", "0.2.0"),
                restarted.devices().stream().map(DeviceInfo::providerVersion).toList());
    }

    @Test
    public void anIdleCardTakesAProviderWithAnotherFormat() throws Exception {
        cards.plug(CardSpec.of("third", "sim"));
        Context opened = service("third").open();
        ProtectionDomain domain = opened.createProtectionDomain();
        CompletionQueue queue = opened.createCompletionQueue(16);
        Path other = saboteur("none", "other.1", "other.1");
        assertContains(
                assertThrows(VerbsException.class, () -> devices.swap("third", other))
                        .getMessage(),
                "reads the formats");

        queue.close();
        assertEquals("saboteur:7.0.0", devices.swap("third", other).to());
        assertEquals("other.1", devices.match("third").format());
        new Loop(domain, opened.createCompletionQueue(16)).assertWorks();
    }
}
