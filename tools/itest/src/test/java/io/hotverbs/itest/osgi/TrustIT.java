package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import aQute.bnd.osgi.repository.SimpleIndexer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;

/** Trusted certificates in somebody else's framework: the depot, dependencies, and bundles that are already running. */
public class TrustIT extends UnderTraffic {
    private Path providers;
    private Path library;
    private Path provider;

    @Before
    public void makeJars() throws Exception {
        providers = folder.newFolder().toPath();
        library = copyOf(
                "saboteur", "1.0.0", Map.of(Constants.BUNDLE_SYMBOLICNAME, "library", Constants.EXPORT_PACKAGE, "lib"));
        String imports = bundle("io.hotverbs.provider.sim").getHeaders().get(Constants.IMPORT_PACKAGE);
        provider = Signer.VENDOR.sign(providerJar("2.0.0", Map.of(Constants.IMPORT_PACKAGE, imports + ",lib")));
    }

    private void trust(Signer signer) throws Exception {
        configure("io.hotverbs.trust", trusting(signer));
    }

    private Map<String, Object> trusting(Signer signer) throws Exception {
        Path file = Files.writeString(folder.getRoot().toPath().resolve(signer + ".pem"), signer.pem());
        return Map.of("certificates", file.toString());
    }

    private Path drop(Path jar, String name) throws Exception {
        Path dropped = Files.copy(jar, providers.resolve(name), StandardCopyOption.REPLACE_EXISTING);
        return Files.setAttribute(dropped, "unix:mode", 0664);
    }

    private void awaitInMatch(String text) throws Exception {
        await("the match says " + text, () -> devices.match("left").toString().contains(text));
    }

    private void awaitVersion(String version) throws Exception {
        await("the card has " + version, () -> version.equals(device("left").providerVersion()));
    }

    @Test
    public void aFolderThatItsGroupCanWriteGivesOnlySignedJars() throws Exception {
        Files.setAttribute(providers, "unix:mode", 02775);
        Files.setAttribute(drop(provider, "sim.jar"), "unix:mode", 0666);
        drop(library, "library.jar");
        drop(providerJar("3.0.0", Map.of()), "unsigned.jar");
        configure("io.hotverbs.depot", Map.of("providers", providers.toString()));
        awaitInMatch("other users can write");

        trust(Signer.VENDOR);
        awaitInMatch("unsigned.jar: it is not signed");
        awaitInMatch("library.jar: it is not signed");
        awaitInMatch("sim.jar cannot be resolved");

        drop(Signer.VENDOR.sign(library), "library.jar");
        inMidTraffic(devices::rescan);
        awaitVersion("2.0.0");
    }

    @Test
    public void anIndexCannotBringAnUnsignedDependency() throws Exception {
        Path index = providers.resolve("index.xml");
        new SimpleIndexer()
                .files(List.of(
                        drop(provider, "sim.jar").toFile(),
                        drop(library, "library.jar").toFile()))
                .base(providers.toUri())
                .index(index.toFile());
        int bundles = context.getBundles().length;

        trust(Signer.VENDOR);
        configure("io.hotverbs.depot", Map.of("repository", index.toString()));

        awaitInMatch("library.jar: it is not signed");
        assertEquals("0.2.0", device("left").providerVersion());
        assertEquals(bundles, context.getBundles().length);
    }

    @Test
    public void aRunningProviderIsStoppedWhileItOrItsDependencyIsRefused() throws Exception {
        Bundle needed =
                context.installBundle(Signer.STRANGER.sign(library).toUri().toString());
        devices.swap("left", provider);
        Bundle loaded = context.getBundle(devices.providers().getLast().bundleId());

        inMidTraffic(() -> {
            trust(Signer.VENDOR);
            awaitVersion("0.2.0");
            await("it is unresolved", () -> loaded.getState() == Bundle.INSTALLED);
        });
        awaitInMatch("it needs bundle " + needed.getBundleId() + " (library 1.0.0), which is refused");
        assertThrows(BundleException.class, loaded::start);

        trust(Signer.STRANGER);
        awaitInMatch("it is signed by CN=VENDOR, whose certificate is not trusted");

        inMidTraffic(() -> {
            configurations.getConfiguration("io.hotverbs.trust", "?").delete();
            awaitVersion("2.0.0");
        });
    }

    @Test
    public void aRestartOfTheCoreDoesNotMakeALaterBundlePartOfTheInstallation() throws Exception {
        Bundle later =
                context.installBundle(providerJar("3.0.0", Map.of()).toUri().toString());
        later.start();
        bundle("io.hotverbs.verbs.core").stop();
        configurations
                .getConfiguration("io.hotverbs.trust", "?")
                .update(FrameworkUtil.asDictionary(trusting(Signer.VENDOR)));

        bundle("io.hotverbs.verbs.core").start();

        await("it is unresolved", () -> later.getState() == Bundle.INSTALLED);
        assertThrows(BundleException.class, later::start);
        assertEquals(Bundle.ACTIVE, bundle("io.hotverbs.provider.sim").getState());
    }
}
