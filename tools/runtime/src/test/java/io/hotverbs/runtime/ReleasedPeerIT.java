package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A released runtime and today's understand each other in both roles, and print the same keys in each. */
class ReleasedPeerIT extends ReleaseCheck {
    /** Between them they have the flags that no usage message shows, which are there for the stock tools' command lines. */
    private static final List<String> TOOLS = List.of(
            "verbs:pingpong -n 20 -s 5000 -c -g 0 -i 1",
            "verbs:rping -C 20 -V --gid-idx 0 --ib-port 1",
            "verbs:perf send_bw -n 20 -x 0 -F",
            "verbs:perf write_lat -n 20 --gid-index 0 --CPU-freq",
            "verbs:perf read_bw -n 20",
            "verbs:perf atomic_lat -n 20");

    private final String subnet = "127." + new Random().nextInt(16, 255) + "." + new Random().nextInt(256) + ".";

    private record Host(Console console, String address, JsonKeys keys) {}

    /** The tools refuse this link. */
    @ForEachRelease
    void aFileGoesEachWayOnShm(Build release) throws Exception {
        Host released = plug(release, "shm", 1);
        Host today = plug(Build.TODAY, "shm", 2);

        sendFile(released, today);
        sendFile(today, released);

        leave(released, today);
    }

    @ForEachRelease
    void aFileAndEveryToolGoEachWayOnUdp(Build release) throws Exception {
        Host released = plug(release, "udp", 1);
        Host today = plug(Build.TODAY, "udp", 2);

        sendFile(released, today);
        sendFile(today, released);
        runTools(released, today);
        runTools(today, released);

        leave(released, today);
    }

    private static void leave(Host released, Host today) throws Exception {
        today.keys().assertInclude(released.keys());
        today.console().leave();
        released.console().leave();
    }

    private Host plug(Build build, String link, int host) throws IOException {
        String address = subnet + host;
        Console console = open(build);
        console.run("verbs:add net0 --link " + link + " --address " + address);
        return new Host(console, address, new JsonKeys());
    }

    private void sendFile(Host sender, Host receiver) throws IOException {
        // Larger than the channel's ring, and no multiple of any piece.
        byte[] content = new byte[3_000_001];
        new Random(sender.address().hashCode()).nextBytes(content);
        Path original = Files.write(folder.resolve("original"), content);

        exchange(receiver, "verbs:receive copy", sender, "verbs:send original");

        assertThat(Files.mismatch(original, folder.resolve("copy")))
                .as("the first byte that differs")
                .isEqualTo(-1);
    }

    private static void runTools(Host client, Host server) throws IOException {
        for (String tool : TOOLS) {
            JsonObject result = exchange(server, tool + " -d net0", client, tool + " -d net0");
            assertThat(text(result, tool.startsWith("verbs:perf") ? "operations" : "iterations"))
                    .as(tool)
                    .isEqualTo("20");
        }
        Console.assertSoakPassed(
                exchange(server, "verbs:soak -d net0", client, "verbs:soak -d net0 --seconds 0.5 --swaps 2"), 2);
    }

    /** Returns the client's result. A command that fails ends its runtime, and so the test. */
    private static JsonObject exchange(Host server, String serve, Host client, String request) throws IOException {
        server.console().beginAndAwaitNotice(serve);
        JsonObject result = client.console().run(request + " " + server.address());
        client.keys().add(request + " HOST: ", result);
        server.keys().add(serve + ": ", server.console().result());
        return result;
    }
}
