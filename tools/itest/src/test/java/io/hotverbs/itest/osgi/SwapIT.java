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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;

/** A Declarative Services consumer in Felix or Equinox, while its provider comes and goes. */
public class SwapIT extends UnderTraffic {
    @Test
    public void aStoppedProviderParksItsDevicesUntilItIsBack() {
        Bundle provider = providerBundle();
        inMidTraffic(() -> {
            provider.stop();
            assertEquals(DeviceState.PARKED, device("left").state());
            assertEquals(DeviceState.PARKED, device("right").state());
            provider.start();
        });

        assertEquals(1, activations());
    }

    @Test
    public void anUpdateInPlaceAndARefreshOfTheTransportLoseNothing() throws IOException {
        Bundle provider = providerBundle();
        Path jar = providerJar("2.0.0", Map.of());
        inMidTraffic(() -> {
            try (InputStream content = Files.newInputStream(jar)) {
                provider.update(content);
            }
        });
        inMidTraffic(() -> refresh(List.of(bundle("io.hotverbs.transport"))));

        assertEquals("2.0.0", device("right").providerVersion());
        assertEquals(1, activations());
    }

    @Test
    public void aDeviceThatNoProviderComesBackToIsLostAndUnregistered() throws Exception {
        configure("io.hotverbs.core", Map.of("park.timeout.ms", 1));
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
    public void aDeviceReturnsToABundleThatWasUpdatedOrRefreshedBesideAnother() throws Exception {
        Bundle provider = providerBundle();
        context.installBundle(providerJar("0.0.1", Map.of()).toUri().toString()).start();

        inMidTraffic(() -> {
            provider.stop();
            await(
                    "the other has taken over",
                    () -> "0.0.1".equals(device("left").providerVersion()));
            provider.start();
            await("it is back", () -> "0.2.0".equals(device("left").providerVersion()));
            refresh(List.of(bundle("io.hotverbs.transport")));
            await("it is back", () -> "0.2.0".equals(device("left").providerVersion()));
        });
    }

    @Test
    public void theTransportAndTheProviderMayBeUpdatedAndUninstalled() throws IOException {
        Path next = copyOf("transport", "2.0.0", Map.of());

        inMidTraffic(() -> {
            Bundle transport = bundle("io.hotverbs.transport");
            transport.stop();
            try (InputStream content = Files.newInputStream(next)) {
                transport.update(content);
            }
            refresh(null);
        });
        inMidTraffic(() -> {
            bundle("io.hotverbs.transport").uninstall();
            refresh(null);
            assertEquals(DeviceState.PARKED, device("left").state());
            providerBundle().uninstall();
            start("transport");
            start("provider.sim");
        });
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

    private Bundle providerBundle() {
        return bundle("io.hotverbs.provider.sim");
    }

    @Test
    public void itRunsInTheFrameworkThatWasAskedFor() {
        assertEquals(
                System.getProperty("itest.framework", "org.apache.felix.framework"),
                context.getBundle(0).getSymbolicName());
    }
}
