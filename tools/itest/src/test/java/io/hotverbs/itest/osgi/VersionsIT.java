package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;

import io.hotverbs.verbs.DeviceState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleWiring;

/** Providers, transports and extensions that were built at different times, in one framework. */
public class VersionsIT extends UnderTraffic {
    /** Returns a header of an installed bundle, with one part of it exchanged. */
    private Map<String, String> changed(String bundle, String header, String pattern, String replacement) {
        String before = bundle("io.hotverbs." + bundle).getHeaders().get(header);
        String after = before.replaceAll(pattern, replacement);
        assertNotEquals(before, after);
        return Map.of(header, after);
    }

    private Path simBuiltAgainstTransport(String version, String range) throws IOException {
        return providerJar(
                version,
                changed(
                        "provider.sim",
                        Constants.IMPORT_PACKAGE,
                        "(queues|transport);version=\"[^\"]+",
                        "$1;version=\"" + range));
    }

    /** Installs a second transport, whose packages have the version 9. */
    private void installTransport9(String attributes) throws IOException, BundleException {
        Map<String, String> headers = new HashMap<>(
                changed("transport", Constants.IMPORT_PACKAGE, "io.hotverbs.transport;version=\"[^\"]+\",", ""));
        headers.put(
                Constants.EXPORT_PACKAGE,
                "io.hotverbs.queues;version=9,io.hotverbs.transport.tid;version=9,io.hotverbs.transport;version=9"
                        + attributes);
        context.installBundle(copyOf("transport", "9.0.0", headers).toUri().toString());
    }

    private static void update(Bundle bundle, Path jar) throws IOException, BundleException {
        try (InputStream content = Files.newInputStream(jar)) {
            bundle.update(content);
        }
    }

    @Test
    public void aProviderImportsOnlyTheTransportThatItWasBuiltAgainst() {
        Version built = bundle("io.hotverbs.provider.sim")
                .adapt(BundleWiring.class)
                .getRequiredWires(PackageNamespace.PACKAGE_NAMESPACE)
                .stream()
                .map(wire -> wire.getCapability().getAttributes())
                .filter(export -> "io.hotverbs.transport".equals(export.get(PackageNamespace.PACKAGE_NAMESPACE)))
                .map(export -> (Version) export.get("version"))
                .findFirst()
                .orElseThrow();

        assertContains(
                bundle("io.hotverbs.provider.sim").getHeaders().get(Constants.IMPORT_PACKAGE),
                "io.hotverbs.transport;version=\"[%d.%d,%1$d.%d)\""
                        .formatted(built.getMajor(), built.getMinor(), built.getMinor() + 1));
    }

    @Test
    public void aJarThatWasBuiltAgainstOtherInternalsIsRefusedAtMatch() throws Exception {
        Path old = simBuiltAgainstTransport("0.0.9", "[0.1,1)");

        assertRefused(
                "the match step failed: " + old
                        + " was built against io.hotverbs.queues 0.1.0 and io.hotverbs.transport 0.1.0",
                () -> devices.swap("left", old));

        configure("io.hotverbs.depot", Map.of("providers", folder.getRoot().toString()));
        await("the jar is seen", () -> devices.match("left").verdicts().size() == 2);
        assertRefused(
                "the match step failed: sim:0.0.9 was built against io.hotverbs.queues 0.1.0 and io.hotverbs.transport 0.1.0",
                () -> devices.swap("left", "sim:0.0.9"));
    }

    @Test
    public void anInstalledProviderThatCannotStartIsAmongTheProblems() throws Exception {
        context.installBundle(
                simBuiltAgainstTransport("0.0.9", "[0.1,1)").toUri().toString());

        assertContains(
                devices.problems().toString(),
                "provider.sim 0.0.9 was built against io.hotverbs.queues 0.1.0 and io.hotverbs.transport 0.1.0");
    }

    @Test
    public void aTransportThatCannotReadTheCheckpointLeavesTheDevicesParkedUntilTheOldOneIsBack() throws IOException {
        Path next = copyOf(
                "transport", "2.0.0", changed("transport", Constants.EXPORT_PACKAGE, "transport\\.1", "transport.2"));

        inMidTraffic(() -> {
            update(bundle("io.hotverbs.transport"), next);
            refresh(null);
            await(
                    "the new transport has been refused",
                    () -> String.valueOf(device("left").reason())
                            .contains("reads the formats [transport.2], and the device's state is in transport.1"));
            assertEquals(DeviceState.PARKED, device("left").state());

            update(bundle("io.hotverbs.transport"), jarOf("transport"));
            refresh(null);
        });
    }

    @Test
    public void aDeviceMovesOnToANewerFormatOfTheTransportButNotBack() throws Exception {
        installTransport9(";writes=transport.2;reads=\"transport.1,transport.2\"");
        Path next = simBuiltAgainstTransport("9.0.0", "[9,10)");

        inMidTraffic(() -> devices.swap("left", next));

        assertRefused(
                "reads the formats [transport.1], and the device's state is in transport.2",
                () -> devices.rollBack("left"));
    }

    @Test
    public void anExtensionMustReadWhatItsPredecessorWroteAndShareItsProvidersTransport() throws Exception {
        start("provider.hfi1");
        start("tidrdma");
        replug("hfi1");
        Path otherFormat = copyOf(
                "tidrdma", "2.0.0", changed("tidrdma", Constants.PROVIDE_CAPABILITY, "tidrdma\\.1", "tidrdma.2"));
        assertRefused(
                "tidrdma:2.0.0 reads the formats [tidrdma.2], and the device's state is in tidrdma.1",
                () -> devices.swap("left", otherFormat));

        installTransport9("");
        Path otherTransport = copyOf(
                "tidrdma",
                "3.0.0",
                changed("tidrdma", Constants.IMPORT_PACKAGE, "(transport(\\.tid)?;version=\")[^\"]+", "$1[9,10)"));
        assertRefused(
                "tidrdma:3.0.0 is built on another transport than hfi1:", () -> devices.swap("left", otherTransport));
    }

    @Test
    public void aVersionThatIsGoneMeansTheBuildThatReplacesIt() throws Exception {
        String today = "sim:" + bundle("io.hotverbs.provider.sim").getVersion();
        inMidTraffic(() -> assertEquals(today, devices.swap("left", "sim:0.1").to()));

        Bundle released =
                context.installBundle(providerJar("0.1.0", Map.of()).toUri().toString());
        released.start();
        assertEquals("sim:0.1.0", devices.pin("left", "sim:0.1"));
        assertRefused("pinned to sim:0.1.0", () -> devices.swap("left", today));

        inMidTraffic(released::uninstall);
        assertEquals(today, "sim:" + device("left").providerVersion());
        assertEquals("sim:0.1.0", device("left").pinnedTo());
    }
}
