package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.hotverbs.itest.consumer.Saboteur;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.After;
import org.junit.Test;

/** Each of these leaves the old provider serving, with nothing lost, and says why. */
public class BadProviderIT extends UnderTraffic {
    private static final String CAPABILITY =
            "io.hotverbs.provider;io.hotverbs.provider=sim;pci=\"0000:0001\";writes=sim.2;";

    @After
    public void endSabotage() {
        System.clearProperty(Saboteur.HANGING);
        System.clearProperty(Saboteur.ARMED);
    }

    private void assertRefused(String cause, Path jar) {
        assertRefused(cause, () -> devices.swap("left", jar));
    }

    @Test
    public void aJarThatIsNoUsableProvider() throws IOException {
        byte[] whole = Files.readAllBytes(providerJar("2.0.0", Map.of()));
        assertRefused("is truncated", Files.write(folder.newFile().toPath(), Arrays.copyOf(whole, whole.length / 2)));
        assertRefused("is no jar", Files.writeString(folder.newFile().toPath(), "text"));
        assertRefused("is not a bundle", plainJar(folder.newFile().toPath()));
        assertRefused("must have one io.hotverbs.provider capability", copyOf("transport", "2.0.0", Map.of()));
        assertRefused(
                "osgi.wiring.package=no.such.thing", providerJar("3.2.0", Map.of("Import-Package", "no.such.thing")));
        assertRefused(
                "NoClassDefFoundError",
                providerJar("3.3.0", Map.of("Import-Package", "io.hotverbs.verbs,io.hotverbs.verbs.spi")));
        assertRefused("is installed already", jarOf("provider.sim"));
    }

    @Test
    public void aProviderThatDoesNotMatch() throws IOException {
        assertRefused(
                "needs firmware 2.0.0 or later, and the card has 1.0.0",
                providerJar("3.0.0", Map.of("Provide-Capability", CAPABILITY + "reads=sim.1;firmware=2")));
        assertRefused(
                "reads the formats [sim.2], and the device's state is in sim.1",
                providerJar("3.1.0", Map.of("Provide-Capability", CAPABILITY + "reads=sim.2")));
        assertRefused("cannot move to another kind of card: plug in one that hip08 drives", jarOf("provider.hip08"));
    }

    @Test
    public void aProviderThatThrowsOrCorrupts() throws IOException {
        assertRefused("failed to activate", saboteur("activation throws"));
        assertRefused(
                "the rehearse step failed: left (scratch) is lost: its provider saboteur:7.0.0 failed: java.lang.IllegalStateException: sabotage in rehearsal",
                saboteur("rehearsal throws"));
        assertRefused(
                "the prepare step failed: java.lang.IllegalStateException: sabotage in prepare",
                saboteur("prepare throws"));
        assertRefused(
                "the cut step failed: java.lang.IllegalStateException: sabotage in restore",
                saboteur("restore throws"));
        assertRefused("the rehearse step failed: data arrived corrupt", saboteur("corrupts"));

        assertContains(devices.history().getLast().failure(), "data arrived corrupt");
    }

    @Test
    public void aProviderThatHangs() throws Exception {
        configure("io.hotverbs.core", Map.of("step.timeout.ms", 2000, "cut.timeout.ms", 300));
        Map<String, String> causes = Map.of(
                "rehearsal", "the rehearse step failed: it hung for 2000 ms",
                "prepare", "the prepare step failed: it hung for 2000 ms",
                "restore", "the cut step failed: it hung for 300 ms");
        for (Map.Entry<String, String> stage : causes.entrySet()) {
            assertRefused(
                    stage.getValue() + ", in " + Saboteur.class.getName() + ".strikeIn",
                    saboteur(stage.getKey() + " hangs"));

            // When it wakes, it must not take the device after all.
            inMidTraffic(() -> {
                System.clearProperty(Saboteur.HANGING);
                await(
                        "its thread has ended",
                        () -> Thread.getAllStackTraces().keySet().stream()
                                .noneMatch(thread -> thread.getName().equals("hotverbs-swap-step")));
            });
            assertEquals("sim", device("left").provider());
        }
        inMidTraffic(() -> devices.swap("left", "sim"));
    }

    @Test
    public void aSecondSwapWhileOneIsUnderWay() throws Exception {
        Path slow = saboteur("prepare hangs");
        inMidTraffic(() -> {
            var first = CompletableFuture.supplyAsync(() -> devices.swap("left", slow));
            await("the first is in Prepare", () -> Boolean.getBoolean(Saboteur.HANGING));

            VerbsException refusal = assertThrows(VerbsException.class, () -> devices.swap("left", "sim"));

            assertEquals(Errno.EBUSY, refusal.errno());
            assertContains(refusal.getMessage(), "its swap to " + slow + " is still under way");
            assertEquals("sim", device("left").provider());
            System.clearProperty(Saboteur.HANGING);
            assertEquals("saboteur:7.0.0", first.get(1, TimeUnit.MINUTES).to());
        });
    }

    @Test
    public void aProviderWithANewerFormatReadsTheOlderButCannotBeRolledBack() throws IOException {
        Path jar = saboteur("has a newer format", "sim.2", "sim.1,sim.2");

        inMidTraffic(() -> devices.swap("left", jar));
        inMidTraffic(() -> devices.swap("left", "saboteur"));

        assertEquals("sim.2", devices.match("left").format());
        assertRefused("reads the formats [sim.1], and the device's state is in sim.2", () -> devices.rollBack("left"));
    }
}
