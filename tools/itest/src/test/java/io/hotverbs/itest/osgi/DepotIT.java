package io.hotverbs.itest.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import aQute.bnd.osgi.repository.SimpleIndexer;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.SwapRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;

/** The providers folder and the repository. */
public class DepotIT extends UnderTraffic {
    private Path providers;

    @Before
    public void makeFolder() throws IOException {
        providers = Files.createTempDirectory(folder.getRoot().toPath(), "my providers");
        // Then a jar takes all devices at once. QuarantineIT has the way by stages.
        configure("io.hotverbs.core", Map.of("probation.ms", 0));
    }

    private void watchFolder() throws Exception {
        Path marker = Files.writeString(providers.resolve("marker.jar"), "");
        configure("io.hotverbs.depot", Map.of("providers", providers.toString()));
        awaitProblem("marker.jar");
        Files.delete(marker);
    }

    private Path drop(Path jar, String name) throws IOException {
        return Files.copy(jar, providers.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }

    private void awaitProblem(String text) throws Exception {
        await("a problem says " + text, () -> devices.problems().toString().contains(text));
    }

    private void awaitVersions(String left, String right) throws Exception {
        await(
                "the cards have " + left + " and " + right,
                () -> left.equals(device("left").providerVersion())
                        && right.equals(device("right").providerVersion()));
    }

    @Test
    public void aNewerJarIsLoadedBesideTheOldForTheCardsThatNeedIt() throws Exception {
        watchFolder();
        devices.pin("right", null);
        int bundles = context.getBundles().length;

        inMidTraffic(() -> {
            drop(jarOf("provider.hip08"), "hip08.jar");
            drop(providerJar("0.0.1", Map.of()), "older.jar");
            drop(providerJar("2.0.0", Map.of()), "Newer one.JAR");
            awaitVersions("2.0.0", "0.2.0");
        });
        assertEquals(bundles + 1, context.getBundles().length);

        inMidTraffic(() -> devices.rollBack("left"));
        assertEquals(List.of(), devices.rescan());
        inMidTraffic(() ->
                assertEquals("sim:0.0.1", devices.swap("left", "sim:0.0.1").to()));
        cards.plug(CardSpec.of("third", "hip08"));
        assertEquals("hip08", device("third").provider());
    }

    @Test
    public void aJarThatIsCopiedSlowlyOverAnotherIsTakenOnlyWhenItIsWhole() throws Exception {
        watchFolder();
        Path jar = drop(providerJar("2.0.0", Map.of()), "sim.jar");
        awaitVersions("2.0.0", "2.0.0");
        byte[] next = Files.readAllBytes(providerJar("3.0.0", Map.of()));

        try (OutputStream out = Files.newOutputStream(jar)) {
            for (int[] part : new int[][] {{0, 100}, {100, next.length / 2}, {next.length / 2, next.length - 1}}) {
                inMidTraffic(() -> {
                    out.write(next, part[0], part[1] - part[0]);
                    assertEquals(List.of(), devices.rescan());
                    assertContains(devices.problems().toString(), jar + ": it is truncated, still being copied");
                    devices.swap("left", "sim:2.0.0");
                });
            }
            out.write(next[next.length - 1]);
        }

        inMidTraffic(() -> awaitVersions("3.0.0", "3.0.0"));
        inMidTraffic(() -> assertEquals("sim:2.0.0", devices.rollBack("left").to()));
    }

    @Test
    public void jarsThatCannotBeUsedAreNamedAndLeaveNothingInstalled() throws Exception {
        watchFolder();
        int bundles = context.getBundles().length;

        inMidTraffic(() -> {
            plainJar(providers.resolve("plain.jar"));
            drop(providerJar("2.0.0", Map.of("Import-Package", "no.such.thing")), "lacking.jar");
            drop(saboteur("corrupts"), "corrupting.jar");
            await(
                    "both have failed on both cards",
                    () -> devices.history().stream()
                                    .filter(swap -> swap.failure() != null)
                                    .count()
                            == 4);
        });

        assertContains(devices.problems().toString(), "plain.jar: it is not a bundle");
        String verdicts = devices.match("left").verdicts().toString();
        assertContains(verdicts, "lacking.jar cannot be resolved");
        assertContains(verdicts, "no.such.thing");
        assertContains(verdicts, "data arrived corrupt");
        awaitVersions("0.2.0", "0.2.0");
        assertEquals(bundles, context.getBundles().length);
    }

    @Test
    public void aChecksumIsVerifiedHoweverItWasSaved() throws Exception {
        Path jar = drop(providerJar("2.0.0", Map.of()), "sim.jar");
        Path sums = Files.writeString(providers.resolve("sim.jar.sha256"), "0".repeat(64) + "  sim.jar\n");
        String sum =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(jar)));
        watchFolder();

        awaitProblem("its SHA-256 is " + sum + ", and should be 000");
        awaitVersions("0.2.0", "0.2.0");
        Files.writeString(sums, "soon");
        awaitProblem("must hold one SHA-256, and holds 0");

        for (byte[] saved : List.of(
                sum.getBytes(UTF_8),
                ("\ufeff" + sum.toUpperCase(Locale.ROOT) + " *sim.jar\r\n\r\n").getBytes(UTF_8),
                ("SHA256 (sim.jar) = " + sum).getBytes(StandardCharsets.UTF_16))) {
            Files.write(sums, saved);
            devices.rescan();
            assertEquals(List.of(), devices.problems());
        }
        awaitVersions("2.0.0", "2.0.0");
    }

    @Test
    public void aFolderOrJarThatOthersCanWriteIsRefused() throws Exception {
        Path jar = drop(providerJar("2.0.0", Map.of()), "sim.jar");
        Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rw-rw-rw-"));
        Files.setPosixFilePermissions(providers, PosixFilePermissions.fromString("rwxrwx---"));
        configure("io.hotverbs.depot", Map.of("providers", providers.toString()));

        awaitProblem("other users can write " + providers + ";");
        Files.setPosixFilePermissions(providers, PosixFilePermissions.fromString("rwxr-xr-x"));
        awaitProblem("other users can write " + jar + ";");

        assertEquals(List.of(), devices.rescan());
        awaitVersions("0.2.0", "0.2.0");
    }

    private Path index(String name) throws IOException {
        Path index = providers.resolve(name);
        try (Stream<Path> files = Files.list(providers)) {
            new SimpleIndexer()
                    .files(files.map(Path::toFile).toList())
                    .base(providers.toUri())
                    .compress(name.endsWith(".gz"))
                    .index(index.toFile());
        }
        return index;
    }

    private HttpServer serveProviders() {
        HttpServer server = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                providers,
                SimpleFileServer.OutputLevel.NONE);
        server.start();
        return server;
    }

    private static String urlOf(HttpServer server, String file) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + file;
    }

    @Test
    public void anIndexOnAServerBringsAProviderWithWhatItNeeds() throws Exception {
        for (String module : List.of("provider.hfi1", "provider.hip08", "tidrdma", "transport")) {
            drop(jarOf(module), module + ".jar");
        }
        index("index.xml.gz");
        cards.unplug("left");
        cards.unplug("right");
        bundle("io.hotverbs.provider.sim").uninstall();
        bundle("io.hotverbs.transport").uninstall();
        refresh(null);
        cards.plug(CardSpec.of("early", "hfi1"));
        int bundles = context.getBundles().length;
        HttpServer server = serveProviders();
        try {
            configure("io.hotverbs.depot", Map.of("repository", urlOf(server, "index.xml.gz")));
            await("the card has a provider", () -> device("early").state() == DeviceState.ACTIVE);
        } finally {
            server.stop(0);
        }

        assertEquals("tidrdma:0.2.0", device("early").extension());
        assertEquals(bundles + 3, context.getBundles().length);
        plug("hfi1");
        inMidTraffic(() -> assertEquals(List.of(), devices.rescan()));
        assertContains(devices.problems().toString(), "index.xml.gz: java.net.ConnectException");
    }

    @Test
    public void aJarThatIsNotWhatItsIndexSaysIsNotInstalled() throws Exception {
        drop(providerJar("2.0.0", Map.of()), "sim.jar");
        Path index = index("index.xml");
        drop(providerJar("2.0.0", Map.of("Changed", "yes")), "sim.jar");

        inMidTraffic(() -> {
            configure("io.hotverbs.depot", Map.of("repository", index.toString()));
            await("it has been tried", () -> devices.history().getLast().failure() != null);
        });

        assertContains(devices.history().getLast().failure(), "sim.jar: its SHA-256 is ");
        awaitVersions("0.2.0", "0.2.0");
        Files.writeString(index, "<html></html>");
        devices.rescan();
        assertContains(devices.problems().toString(), "index.xml: it is no repository index");
    }

    private Path referring(String name, String... referrals) throws IOException {
        return Files.writeString(
                providers.resolve(name),
                Stream.of(referrals)
                        .map(referral -> "<referral " + referral + "/>")
                        .collect(Collectors.joining(
                                "",
                                "<repository xmlns='http://www.osgi.org/xmlns/repository/v1.0.0'>",
                                "</repository>")));
    }

    private String problemsAfterRescan() {
        devices.rescan();
        return devices.problems().toString();
    }

    @Test
    public void referralsAreFollowedOnceEachAndThroughTheSameChecks() throws Exception {
        drop(providerJar("2.0.0", Map.of()), "sim.jar");
        Path far = index("far.xml.gz");
        Files.setPosixFilePermissions(far, PosixFilePermissions.fromString("rw-rw-rw-"));
        referring("near.xml", "url='top.xml'", "url='./near.xml'", "url='far.xml.gz'");
        configure(
                "io.hotverbs.depot",
                Map.of("repository", referring("top.xml", "url='near.xml'").toString()));
        awaitProblem("top.xml: its referral " + far + ": other users can write");
        Files.setPosixFilePermissions(far, PosixFilePermissions.fromString("rw-r--r--"));

        referring("top.xml", "url='jar:" + providers.toUri() + "sim.jar!/index.xml'");
        assertContains(problemsAfterRescan(), "only files, http and https can be read");
        try (var bomb = new GZIPOutputStream(Files.newOutputStream(providers.resolve("bomb.gz")))) {
            bomb.write(new byte[65 << 20]);
        }
        referring("top.xml", "url='bomb.gz'");
        assertContains(problemsAfterRescan(), "bomb.gz: the index is larger than 64 MiB");
        for (int link = 0; link < 100; link++) {
            referring(link + ".xml", "url='" + (link + 1) + ".xml'");
        }
        referring("top.xml", "url='0.xml'");
        assertContains(problemsAfterRescan(), "more than 100 indexes");
        referring("top.xml", "url='near.xml' depth='0'");
        assertEquals("[]", problemsAfterRescan());
        assertEquals("0.2.0", device("left").providerVersion());

        referring("top.xml", "url='near.xml'");
        assertEquals("[]", problemsAfterRescan());
        awaitVersions("2.0.0", "2.0.0");
    }

    @Test
    public void anIndexOnAServerCannotReferToALocalFile() throws Exception {
        drop(providerJar("2.0.0", Map.of()), "sim.jar");
        referring("top.xml", "url='" + index("index.xml").toUri() + "'");
        HttpServer server = serveProviders();
        try {
            configure("io.hotverbs.depot", Map.of("repository", urlOf(server, "top.xml")));
            awaitProblem("an index on a server may not refer to a local file");

            referring("top.xml", "url='index.xml'");
            devices.rescan();
            awaitVersions("2.0.0", "2.0.0");
        } finally {
            server.stop(0);
        }
    }

    @Test
    public void aJarThatIsNamedIsCheckedAgainstItsLineInAList() throws Exception {
        Path jar = drop(providerJar("2.0.0", Map.of()), "sim.jar");
        String other = "1".repeat(64) + "  old-sim.jar\n";
        Path sums = Files.writeString(providers.resolve("sim.jar.sha256"), other + "0".repeat(64) + "  sim.jar\n");
        assertRefused("and should be 000", () -> devices.swap("left", jar));

        byte[] sum = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(jar));
        Files.writeString(sums, other + HexFormat.ofDelimiter(" ").formatHex(sum) + " *sim.jar\n");
        inMidTraffic(() -> devices.swap("left", jar));
    }

    @Test
    public void anUninstalledJarStaysOutUntilARescan() throws Exception {
        watchFolder();
        drop(providerJar("2.0.0", Map.of()), "sim.jar");
        awaitVersions("2.0.0", "2.0.0");

        inMidTraffic(() -> {
            context.getBundle(devices.providers().getLast().bundleId()).uninstall();
            awaitVersions("0.2.0", "0.2.0");
        });
        inMidTraffic(() -> assertEquals(2, devices.rescan().size()));
        awaitVersions("2.0.0", "2.0.0");
    }

    @Test
    public void aBrokenJarIsInTheHistoryOfANewCardAndStaysBlamedAfterARescan() throws Exception {
        watchFolder();
        drop(providerJar("2.0.0", Map.of("Import-Package", "no.such.thing")), "lacking.jar");
        devices.rescan();
        cards.plug(CardSpec.of("third", "sim"));

        assertEquals(
                List.of("sim:2.0.0", "sim:0.2.0"),
                devices.history().stream()
                        .filter(swap -> swap.device().equals("third"))
                        .map(SwapRecord::to)
                        .limit(2)
                        .toList());
        assertEquals(3, devices.rescan().size());
        assertContains(devices.match("third").verdicts().getFirst().reason(), "no.such.thing");
    }

    @Test
    public void aBundleThatWasOnTrialAtAKillIsUninstalledAndOneThatPassedStays() throws Exception {
        devices.swap("left", providerJar("2.0.0", Map.of()));
        Bundle orphan;
        try (InputStream jar = Files.newInputStream(providerJar("3.0.0", Map.of()))) {
            orphan = context.installBundle("hotverbs-loaded:orphan", jar);
        }
        int bundles = context.getBundles().length;

        bundle("io.hotverbs.verbs.core").stop();
        bundle("io.hotverbs.verbs.core").start();

        await("it is gone", () -> orphan.getState() == Bundle.UNINSTALLED);
        assertEquals(bundles - 1, context.getBundles().length);
    }
}
