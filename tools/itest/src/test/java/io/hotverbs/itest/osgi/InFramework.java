package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertTrue;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.cm.ConfigurationAdmin;

/** Gives each test a new framework with the bundles of Hotverbs. */
@RunWith(PaxExam.class)
public abstract class InFramework {
    static final String JAR_PROPERTY = "itest.jar.";

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    @Inject
    BundleContext context;

    @Inject
    CardAdmin cards;

    @Inject
    DeviceAdmin devices;

    @Inject
    ConfigurationAdmin configurations;

    @Configuration
    public Option[] framework() throws IOException {
        return Bundles.hotverbsAndWitness();
    }

    Bundle start(String module) throws BundleException {
        Bundle bundle = context.installBundle(jarOf(module).toUri().toString());
        bundle.start();
        return bundle;
    }

    Path jarOf(String module) {
        return Path.of(context.getProperty(JAR_PROPERTY + module));
    }

    DeviceInfo device(String name) {
        return devices.devices().stream()
                .filter(device -> device.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Device service(String name) throws InvalidSyntaxException {
        return context.getServiceReferences(Device.class, "(" + Device.NAME + "=" + name + ")").stream()
                .findFirst()
                .map(context::getService)
                .orElse(null);
    }

    Bundle bundle(String symbolicName) {
        return Stream.of(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElseThrow();
    }

    /** Writes a copy of a module's bundle with another version and other headers. */
    Path copyOf(String module, String version, Map<String, String> headers) throws IOException {
        Path jar = Files.createTempFile(folder.getRoot().toPath(), module, ".jar");
        try (var in = new JarInputStream(Files.newInputStream(jarOf(module)))) {
            Manifest manifest = in.getManifest();
            manifest.getMainAttributes().putValue(Constants.BUNDLE_VERSION, version);
            headers.forEach(manifest.getMainAttributes()::putValue);
            try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
                for (JarEntry entry = in.getNextJarEntry(); entry != null; entry = in.getNextJarEntry()) {
                    out.putNextEntry(new JarEntry(entry.getName()));
                    in.transferTo(out);
                }
            }
        }
        return jar;
    }

    interface Action {
        void run() throws Exception;
    }

    static void unchecked(Action action) {
        try {
            action.run();
        } catch (Exception failure) {
            throw new AssertionError(failure);
        }
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        for (long startNs = System.nanoTime(); !condition.call(); LockSupport.parkNanos(1_000_000)) {
            assertTrue("timed out until " + what, System.nanoTime() - startNs < TimeUnit.MINUTES.toNanos(1));
        }
    }

    /** A jar that is no bundle. */
    static Path plainJar(Path file) throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        new JarOutputStream(Files.newOutputStream(file), manifest).close();
        return file;
    }

    /** Configurations are applied in order, so this one has been when a card has come and gone after it. */
    void configure(String pid, Map<String, Object> settings) throws IOException {
        configurations.getConfiguration(pid, "?").update(FrameworkUtil.asDictionary(settings));
        cards.plug(CardSpec.of("marker", "sim"));
        cards.unplug("marker");
    }

    /** Null stands for all that are updated or uninstalled. */
    void refresh(List<Bundle> bundles) throws InterruptedException {
        var refreshed = new CountDownLatch(1);
        context.getBundle(0).adapt(FrameworkWiring.class).refreshBundles(bundles, _ -> refreshed.countDown());
        assertTrue(refreshed.await(1, TimeUnit.MINUTES));
    }

    static void assertContains(String text, String part) {
        assertTrue(text + "\nlacks: " + part, text.contains(part));
    }
}
