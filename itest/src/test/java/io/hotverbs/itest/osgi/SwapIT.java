package io.hotverbs.itest.osgi;

import static io.hotverbs.verbs.Errno.ENODEV;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** A Declarative Services consumer in Felix, while its provider comes and goes. */
public class SwapIT extends InFelix {
    private Consumer<Runnable> witness;

    @Before
    @SuppressWarnings("unchecked")
    public void plugCards() throws InvalidSyntaxException {
        cards.plug(CardSpec.of("left", "sim")
                .link("shm")
                .loss(0.01)
                .duplication(0.01)
                .reordering(0.01)
                .seed(1));
        cards.plug(CardSpec.of("right", "sim")
                .link("shm")
                .loss(0.01)
                .duplication(0.01)
                .reordering(0.01)
                .seed(2));
        witness = (Consumer<Runnable>)
                context.getService(context.getServiceReferences(Consumer.class.getName(), "(witness=true)")[0]);
    }

    @Test
    public void theConsumerKeepsItsHandlesThroughTwentySwapsAndOldLoadersAreCollected() throws Exception {
        List<WeakReference<ClassLoader>> retired = new ArrayList<>();
        for (int minor = 1; minor <= 20; minor++) {
            String version = "1." + minor + ".0";
            Path jar = providerJar(version, Map.of());
            Bundle old = providerBundle();
            retired.add(new WeakReference<>(old.adapt(BundleWiring.class).getClassLoader()));
            witness.accept(() -> {
                assertEquals(1, devices.swap("left", jar).queuePairs());
                assertEquals(
                        "sim:" + version,
                        devices.swap("right", "sim:" + version).to());
            });
            old.uninstall();
        }

        assertEquals(1, activations());
        assertEquals("1.20.0", device("left").providerVersion());
        await("the old class loaders are collected", () -> {
            System.gc();
            return retired.stream().allMatch(loader -> loader.refersTo(null));
        });
    }

    @Test
    public void aStoppedProviderParksItsDevicesUntilItIsBack() {
        Bundle provider = providerBundle();
        witness.accept(() -> unchecked(() -> {
            provider.stop();
            assertEquals(DeviceState.PARKED, device("left").state());
            assertEquals(DeviceState.PARKED, device("right").state());
            provider.start();
        }));

        assertEquals(1, activations());
    }

    @Test
    public void anUpdateInPlaceAndARefreshOfTheTransportLoseNothing() throws IOException {
        Bundle provider = providerBundle();
        Path jar = providerJar("2.0.0", Map.of());
        witness.accept(() -> unchecked(() -> {
            try (InputStream content = Files.newInputStream(jar)) {
                provider.update(content);
            }
        }));
        witness.accept(() -> unchecked(() -> {
            var refreshed = new CountDownLatch(1);
            context.getBundle(0)
                    .adapt(FrameworkWiring.class)
                    .refreshBundles(List.of(bundle("io.hotverbs.transport")), _ -> refreshed.countDown());
            assertTrue(refreshed.await(1, TimeUnit.MINUTES));
        }));

        assertEquals("2.0.0", device("right").providerVersion());
        assertEquals(1, activations());
    }

    @Test
    public void aDeviceThatNoProviderComesBackToIsLostAndUnregistered() throws Exception {
        configurations
                .getConfiguration("io.hotverbs.core", "?")
                .update(FrameworkUtil.asDictionary(Map.of("park.timeout.ms", 1)));
        Device left = service("left");
        Context opened = left.open();

        providerBundle().stop();

        VerbsException refusal = assertThrows(VerbsException.class, opened::createProtectionDomain);
        assertEquals(ENODEV, refusal.errno());
        assertTrue(refusal.getMessage(), refusal.getMessage().contains("was stopped, and none took over"));
        await("the services are gone", () -> context.getServiceReference(Device.class) == null);
        opened.close();
    }

    @Test
    public void aProviderThatDoesNotFitIsRefusedAndUninstalled() throws IOException {
        String capability = "io.hotverbs.provider;io.hotverbs.provider=sim;pci=\"0000:0001\";writes=sim.2;";
        Map<String, Path> jars = Map.of(
                "needs firmware 2.0.0",
                        providerJar("3.0.0", Map.of("Provide-Capability", capability + "reads=sim.1;firmware=2")),
                "the device's state is in sim.1",
                        providerJar("3.1.0", Map.of("Provide-Capability", capability + "reads=sim.2")),
                "cannot start", providerJar("3.2.0", Map.of("Import-Package", "no.such.thing")),
                "the rehearse step failed",
                        providerJar("3.3.0", Map.of("Import-Package", "io.hotverbs.verbs,io.hotverbs.verbs.spi")),
                "is installed already", jarOf("provider.sim"),
                "is not a usable bundle", Files.writeString(folder.newFile().toPath(), "text"));
        int bundles = context.getBundles().length;

        witness.accept(() -> jars.forEach((cause, jar) -> {
            String message = assertThrows(VerbsException.class, () -> devices.swap("left", jar))
                    .getMessage();
            assertTrue(message, message.contains(cause));
        }));

        assertEquals(bundles, context.getBundles().length);
    }

    @Test
    public void aConsumerThatStopsHasItsObjectsClosed() throws BundleException {
        assertEquals(1, devices.swap("left", "sim").queuePairs());

        bundle("witness").stop();

        assertEquals(0, devices.swap("left", "sim").queuePairs());
    }

    @Test
    public void aCardComesFromConfigurationAdminAndOutlivesABadUpdate() throws Exception {
        var configuration = configurations.getFactoryConfiguration(CardAdmin.FACTORY_PID, "third", "?");
        configuration.update(FrameworkUtil.asDictionary(Map.of("name", "third", "model", "sim", "firmware", "1.10")));
        await("the card is there", () -> service("third") != null);
        Device third = service("third");

        configuration.update(FrameworkUtil.asDictionary(Map.of("name", "third", "model", "none")));
        // Configurations are applied in order, so the bad one has been seen once this returns.
        cards.plug(CardSpec.of("fourth", "sim"));
        assertEquals(DeviceState.ACTIVE, third.state());
        assertEquals("1.10", device("third").firmware());

        cards.unplug("third");
        assertEquals(DeviceState.LOST, third.state());
        assertNull(service("third"));
        assertFalse(devices.devices().stream().anyMatch(device -> device.name().equals("third")));
    }

    @Test
    public void aConsumerThatALateProviderActivatesMaySwap() throws Exception {
        providerBundle().stop();
        cards.plug(CardSpec.of("late", "sim"));
        assertEquals(DeviceState.UNMATCHED, device("late").state());
        var swapped = new CompletableFuture<SwapReport>();
        context.addServiceListener(
                _ -> swapped.complete(devices.swap("late", "sim")),
                "(&(objectClass=" + Device.class.getName() + ")(" + Device.NAME + "=late))");

        providerBundle().start();

        assertEquals("late", swapped.get(1, TimeUnit.MINUTES).device());
    }

    private int activations() {
        return ((IntSupplier) witness).getAsInt();
    }

    private Bundle providerBundle() {
        return bundle("io.hotverbs.provider.sim");
    }

    private Path providerJar(String version, Map<String, String> headers) throws IOException {
        return copyOf("provider.sim", version, headers);
    }
}
