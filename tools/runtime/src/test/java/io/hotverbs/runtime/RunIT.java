package io.hotverbs.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hotverbs.embedded.Hotverbs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIT extends SandboxedTest {
    private static final String ONE_ON_SHM = "1 by shm, 0 by udp, 0 by a real card, 0 by TCP";

    @AutoClose
    private static final Hotverbs PEER = Hotverbs.start(Map.of("hotverbs.default.cards", "false"));

    private static ServerSocketChannel listen() throws IOException {
        return PEER.service(SelectorProvider.class)
                .openServerSocketChannel()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    private Sandbox.Run play(String scene, ServerSocketChannel listener, int bytes) throws IOException {
        return Java.verbose(hotverbs)
                .start(Scenes.class, scene, "127.0.0.1", listener.socket().getLocalPort(), bytes);
    }

    /** The JVM itself says that it has picked up the flag. */
    private static List<String> ownLines(String err) {
        return err.lines()
                .filter(line -> !line.startsWith("Picked up JAVA_TOOL_OPTIONS"))
                .toList();
    }

    @Test
    @Tag("thorough")
    void theReadmesExampleGoesByShm() throws Exception {
        Path root = Sandbox.SCRIPT.getParent();
        assertThat(root.resolve("README.md")).content().contains("./hotverbs run -v sdk/examples/RoundTrip.java");

        Sandbox.Outcome outcome = hotverbs.run("run", "-v", root + "/sdk/examples/RoundTrip.java", "1");

        assertThat(outcome.status()).isZero();
        assertThat(outcome.out()).endsWith("microseconds a round trip\n").hasLineCount(1);
        assertThat(outcome.err()).contains("goes by shm: ", ONE_ON_SHM);
    }

    @Test
    void theProgramSeesAndHearsNothingAndEndsByItself() throws Exception {
        List<String> noisy = List.of(
                "env",
                "JAVA_TOOL_OPTIONS=-Dorg.slf4j.simpleLogger.logFile=System.out -Dorg.slf4j.simpleLogger.defaultLogLevel=trace"
                        + " -Dslf4j.provider=org.example.Absent -Dslf4j.internal.report.stream=stdout");

        Sandbox.Outcome outcome = new Java(hotverbs, noisy, List.of("run"))
                .start(Scenes.class, "inspect", "127.0.0.1", 0, 0)
                .finish();

        assertThat(outcome.out().lines()).hasSize(5).allMatch(line -> line.endsWith(" false"));
        assertThat(ownLines(outcome.err())).isEmpty();
        assertThat(outcome.status()).isZero();
    }

    @Test
    void whatWasWrittenArrivesAfterAnExitWithoutAClose() throws Exception {
        try (ServerSocketChannel listener = listen()) {
            // Nothing is read, or even accepted, until the process has gone.
            Sandbox.Outcome outcome = play("send-and-exit", listener, 900_000).finish();

            try (SocketChannel client = listener.accept()) {
                assertThat(Channels.newInputStream(client).readAllBytes()).isEqualTo(Scenes.bytes(900_000));
            }
            assertThat(outcome.err()).contains(ONE_ON_SHM);
            assertThat(outcome.status()).isEqualTo(7);
        }
    }

    @Test
    @Tag("thorough")
    void whatWasWrittenBeforeACloseArrivesAfterAHalt() throws Exception {
        try (ServerSocketChannel listener = listen()) {
            Sandbox.Outcome outcome = play("send-and-halt", listener, 200_000).finish();

            try (SocketChannel client = listener.accept()) {
                assertThat(Channels.newInputStream(client).readNBytes(200_000)).isEqualTo(Scenes.bytes(200_000));
            }
            assertThat(outcome.err()).contains("goes by shm");
        }
        deleteWhatAKillLeaves();
    }

    @Test
    @Tag("thorough")
    void aServerThatStandsStillIsConnectedToByTcpWithinTheTimeout() throws Exception {
        Sandbox.Run server = Java.verbose(hotverbs).start(Scenes.class, "greet", "127.0.0.1", 0, 10);
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Java.awaitPort(server));
        SelectorProvider provider = PEER.service(SelectorProvider.class);
        try (SocketChannel client = provider.openSocketChannel()) {
            Tool.run(folder, "sh", "-c", "kill -STOP " + server.process().pid());
            try {
                client.socket().connect(address, 1000);
            } finally {
                Tool.run(folder, "sh", "-c", "kill -CONT " + server.process().pid());
            }

            assertThat(Channels.newInputStream(client).readNBytes(10)).isEqualTo(Scenes.bytes(10));
            assertThat(client.toString()).doesNotContain("nio-shm");
        }
        Java.stop(server);
    }

    @Test
    @Tag("thorough")
    void aSignalReachesTheProgramWhoseShutdownHookCanStillUseItsSocket() throws Exception {
        try (ServerSocketChannel listener = listen()) {
            Sandbox.Run run = play("send-when-ending", listener, 5_000_000);
            try (SocketChannel client = listener.accept()) {
                Sandbox.awaitText(run.out(), "connected");
                run.process().toHandle().destroy();
                client.write(ByteBuffer.allocate(1));

                assertThat(Channels.newInputStream(client).readAllBytes()).isEqualTo(Scenes.bytes(5_000_000));
            }
            Sandbox.Outcome outcome = run.finish();
            assertThat(outcome.err()).contains(ONE_ON_SHM);
            assertThat(outcome.status()).isEqualTo(143);
        }
    }

    @Test
    @Tag("thorough")
    void aKilledPeerIsAReset() throws Exception {
        try (ServerSocketChannel listener = listen()) {
            Sandbox.Run run = play("send-when-ending", listener, 0);
            try (SocketChannel client = listener.accept()) {
                Sandbox.awaitText(run.out(), "connected");
                run.process().destroyForcibly().waitFor();

                assertThatThrownBy(() -> client.read(ByteBuffer.allocate(1)))
                        .isInstanceOf(SocketException.class)
                        .hasMessage("Connection reset");
            }
        }
        deleteWhatAKillLeaves();
    }

    private void deleteWhatAKillLeaves() throws IOException, InterruptedException {
        Tool.run(folder, "find", hotverbs.temporary().toString(), "-mindepth", "1", "-delete");
    }

    /** The JDK's web server is a module, which starts without most of those that the runtime needs. */
    @Test
    @Tag("thorough")
    void aPlainClientReachesAServerThatAChildOfTheCommandStarts() throws Exception {
        Files.writeString(folder.resolve("page.txt"), "served");
        Path webServer = Path.of(Java.command()).resolveSibling("jwebserver");
        Sandbox.Run server = hotverbs.start(
                "run", "-v", "sh", "-c", "\"$0\" -p 0 -b 127.0.0.1 & read _; kill $!; wait $!", webServer.toString());
        Sandbox.awaitText(server.out(), "URL http");
        String url = Pattern.compile("http://\\S+")
                .matcher(Files.readString(server.out()))
                .results()
                .findFirst()
                .orElseThrow()
                .group();

        try (var page = URI.create(url + "page.txt").toURL().openStream()) {
            assertThat(new String(page.readAllBytes(), UTF_8)).isEqualTo("served");
        }
        assertThat(ownLines(server.finish().err()))
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("goes by TCP: the client has not offered verbs"),
                        line -> assertThat(line).endsWith("0 by shm, 0 by udp, 0 by a real card, 1 by TCP"));
    }

    @Test
    @Tag("thorough")
    void anOlderJvmRunsAsUsualWithOneLine() throws Exception {
        Path old;
        try (Stream<Path> homes =
                Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            old = homes.filter(home ->
                            home.toString().matches(".*\\D(17|21)\\D.*") && Files.exists(home.resolve("bin/javac")))
                    .findFirst()
                    .orElse(null);
        }
        assumeTrue(old != null, "it needs a JDK 17 or 21 beside this one");

        Sandbox.Outcome outcome = hotverbs.run(
                "run",
                old + "/bin/java",
                Sandbox.SCRIPT.resolveSibling("sdk/examples/RoundTrip.java").toString(),
                "0");

        assertThat(ownLines(outcome.err()))
                .as("one for each process")
                .hasSize(2)
                .allMatch(line -> line.matches("hotverbs: this JVM is Java \\d+, and verbs need 25.*"));
        assertThat(outcome.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run                                  | run needs a command
            run --fast true                      | run has no option --fast
            run --subnets                        | --subnets needs a value
            run --subnets 10.0.0.0/33 Any.java   | subnets must be one or more addresses or subnets
            run --offer-timeout=0 Any.java       | offer.timeout.ms must be a whole number from 1
            """)
    void wrongUsageIsNamed(String words, String cause) throws Exception {
        Sandbox.Outcome outcome = hotverbs.run(words.split(" ", -1));

        assertThat(ownLines(outcome.err()))
                .singleElement()
                .asString()
                .startsWith("hotverbs: ")
                .contains(cause);
        assertThat(outcome.status()).isEqualTo(2);
    }

    @Test
    void aScriptNamedRunStillRuns() throws Exception {
        Files.writeString(folder.resolve("run"), "echo scripted");

        assertThat(hotverbs.run("run").out()).isEqualTo("scripted\n");
    }
}
