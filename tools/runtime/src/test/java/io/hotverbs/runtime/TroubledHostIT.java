package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The host is not as it should be, or the peer's is not. */
@Tag("thorough")
class TroubledHostIT extends SandboxedTest {
    private static final String SERVER = "127.20.0.1";

    private Console onShm(String address, String... wrapper) throws IOException {
        var console = new Console(hotverbs.startUnder(List.of(wrapper)));
        console.run("verbs:add net0 --link shm --address " + address);
        return console;
    }

    private Console awaitingFile() throws IOException {
        Console server = onShm(SERVER);
        Files.writeString(folder.resolve("file"), "text");
        server.beginAndAwaitNotice("verbs:receive copy");
        return server;
    }

    private Sandbox.Outcome runWith(String jvmOptions, String commands) throws IOException, InterruptedException {
        return hotverbs.startUnder(List.of("env", "HOTVERBS_OPTS=" + jvmOptions), "-c", commands)
                .finish();
    }

    private static void run(String... command) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Duser.language=ar -Duser.country=EG",
                "-Duser.language=tr",
                "--sun-misc-unsafe-memory-access=deny"
            })
    void neitherALocaleNorAStrictJvmChangesWhatItSays(String options) throws Exception {
        String commands = "verbs:providers; felix:lb; verbs:add a --model hip08 --address 10.0.0.1; help verbs:soak";

        assertThat(runWith(options, commands)).isEqualTo(runWith("", commands)).returns(0, Sandbox.Outcome::status);
    }

    @Test
    void aSmallHeapIsNamed() throws Exception {
        Sandbox.Outcome outcome = runWith("-Xmx16m", "verbs:soak --size 8MiB");

        assertThat(outcome.err()).contains("out of memory", "-Xmx").doesNotContain("\tat ");
        assertThat(outcome.status()).isOne();
    }

    /** The server stays stopped until a third runtime has given up dialing it, which takes ten times as long as all retries. */
    @Test
    void aPeerThatStandsStillIsWaitedFor() throws Exception {
        Console server = onShm(SERVER);
        Console client = onShm("127.20.0.2");
        Console third = onShm("127.20.0.3");
        String pid = Long.toString(server.run.process().pid());
        Files.writeString(folder.resolve("file"), "text");
        server.beginAndAwaitNotice("verbs:soak -d net0");
        client.begin("verbs:soak -d net0 --seconds 4 --swaps 0 " + SERVER);
        await().until(() -> Files.readAllLines(Path.of("/proc", pid, "maps")).stream()
                        .filter(line -> line.contains(".lane"))
                        .count()
                >= 2);

        run("kill", "-STOP", pid);
        try {
            third.begin("verbs:send file " + SERVER);
            third.run.finish().assertFailed(1, "no answer in 5000 ms");
        } finally {
            run("kill", "-CONT", pid);
        }

        Console.assertSoakPassed(client.result(), 0);
        client.leave();
        server.leave();
    }

    @Test
    void aServerWithoutDescriptorsTellsItsClientAndItsLog() throws Exception {
        Console server = awaitingFile();
        Console client = onShm("127.20.0.2");
        String pid = Long.toString(server.run.process().pid());
        int limit = 1
                + Stream.of(new File("/proc/" + pid + "/fd").list())
                        .mapToInt(Integer::parseInt)
                        .max()
                        .orElseThrow();
        run("prlimit", "--pid", pid, "--nofile=" + limit + ":");
        // Connections that say nothing take the descriptors that are left.
        File socket = new File("/dev/shm").listFiles((_, name) -> name.contains("ffff7f140001.s"))[0];
        List<SocketChannel> silent = new ArrayList<>();
        while (silent.size() < limit) {
            silent.add(SocketChannel.open(UnixDomainSocketAddress.of(socket.toPath())));
        }

        client.begin("verbs:send file " + SERVER);

        assertThat(client.run.finish().err()).contains("it refuses", "Too many open files");
        for (SocketChannel channel : silent) {
            channel.close();
        }
        Sandbox.awaitText(server.run.err(), "has refused a peer: Too many open files");
        run("prlimit", "--pid", pid, "--nofile=1024:");
        Console next = onShm("127.20.0.3");
        next.run("verbs:send file " + SERVER);
        assertThat(folder.resolve("copy")).hasContent("text");
        next.leave();
        server.leave();
    }

    @Test
    void aServerThatCannotEvenRefuseSaysSoAndServesLater() throws Exception {
        Console server = awaitingFile();
        Console client = onShm("127.20.0.2");
        String pid = Long.toString(server.run.process().pid());
        run("prlimit", "--pid", pid, "--nofile=3:");

        client.begin("verbs:send file " + SERVER);
        Sandbox.awaitText(server.run.err(), "cannot even refuse a peer: Too many open files");
        run("prlimit", "--pid", pid, "--nofile=1024:");

        assertThat(client.result().get("bytes").getAsInt()).isEqualTo(4);
        client.leave();
        server.leave();
    }

    /** The limit on a file's size stands in for a full {@code /dev/shm}: the server cannot make its lane back. */
    @Test
    void aServerWithoutSharedMemoryTellsItsClientAndItsLog() throws Exception {
        Console server = awaitingFile();
        Console client = onShm("127.20.0.2");
        run("prlimit", "--pid", Long.toString(server.run.process().pid()), "--fsize=1000000:");

        client.begin("verbs:send file " + SERVER);

        assertThat(client.run.finish().err()).contains("it cannot answer", "cannot make a lane of");
        Sandbox.awaitText(server.run.err(), "cannot make a lane of");
        Java.stop(server.run);
    }

    @Test
    void anEscapeInAFilesNameReachesNoLog() throws Exception {
        Path data = folder.resolve("data");
        Files.writeString(Files.createDirectories(data.resolve("providers")).resolve("a\u001b[2Jb.jar"), "no jar");
        Files.writeString(Files.createDirectories(data.resolve("config")).resolve("c\u001b[2Jd.cfg"), "key = \\uZZ");
        Sandbox.Run run = hotverbs.start("--data", "data");
        Sandbox.awaitText(run.err(), "a\\u001b[2Jb.jar");
        Sandbox.awaitText(run.err(), "c\\u001b[2Jd");

        assertThat(run.finish().err()).doesNotContain("\u001b");
    }
}
