package io.hotverbs.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hotverbs.verbs.DeviceState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** A swap that is under way during a refresh goes on running the classes from before it. */
class RefreshIT {
    @AutoClose
    private final Hotverbs hotverbs = Hotverbs.start();

    private Bundle bundle(String name) {
        return hotverbs.context().getBundle("hotverbs:" + name);
    }

    private ClassLoader loaderOf(String name) {
        return bundle(name).adapt(BundleWiring.class).getClassLoader();
    }

    @ParameterizedTest
    @CsvSource({"provider.sim, transport, io.hotverbs.transport", "transport, wire, io.hotverbs.wire"})
    void oldCodeNeverSeesTheClassesOfARefreshedBundle(String importer, String exporter, String imported)
            throws ClassNotFoundException {
        ClassLoader oldImporter = loaderOf(importer);
        ClassLoader oldExporter = loaderOf(exporter);
        List<String> classes = bundle(exporter)
                .adapt(BundleWiring.class)
                .listResources(imported.replace('.', '/'), "*.class", BundleWiring.LISTRESOURCES_LOCAL)
                .stream()
                .map(file -> file.replace(".class", "").replace('/', '.'))
                .toList();

        var refreshed = new CompletableFuture<FrameworkEvent>();
        hotverbs.context()
                .getBundle(0)
                .adapt(FrameworkWiring.class)
                .refreshBundles(List.of(bundle(exporter)), refreshed::complete);
        refreshed.join();

        assertThat(loaderOf(exporter)).isNotSameAs(oldExporter);
        assertThat(classes).isNotEmpty();
        for (String name : classes) {
            assertThat(Class.forName(name, false, oldImporter).getClassLoader())
                    .as(name)
                    .isSameAs(oldExporter);
        }
        await().untilAsserted(() -> assertThat(hotverbs.admin().devices())
                .hasSizeGreaterThanOrEqualTo(6)
                .allMatch(device -> device.state() == DeviceState.ACTIVE));
    }

    /** Such an import would wire it to a bundle whose refresh restarts it. */
    @Test
    void aBundleThatHoldsDevicesHasNoOptionalOrDynamicImport() {
        for (String name : List.of(
                "verbs-core",
                "fabric",
                "hardware",
                "wire",
                "transport",
                "provider.sim",
                "provider.hip08",
                "provider.hfi1",
                "tidrdma",
                "provider.ibverbs")) {
            assertThat(bundle(name)
                            .adapt(BundleRevision.class)
                            .getDeclaredRequirements(BundleRevision.PACKAGE_NAMESPACE))
                    .as(name)
                    .isNotEmpty()
                    .noneMatch(requirement -> requirement.getDirectives().containsKey("resolution"));
        }
    }
}
