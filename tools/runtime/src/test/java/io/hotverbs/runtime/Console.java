package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A runtime that is given one command after the other, each of which prints a line of JSON. */
final class Console {

    final Sandbox.Run run;

    private int commands;

    Console(Sandbox.Run run) {
        this.run = run;
    }

    void begin(String command) throws IOException {
        commands++;
        run.type(command + " --json");
    }

    /** Begins a command, and returns when it has said something on standard error. */
    void beginAndAwaitNotice(String command) throws IOException {
        long said = Files.size(run.err());
        begin(command);
        awaitOrEnd(() -> Files.size(run.err()) > said);
    }

    JsonObject result() throws IOException {
        return JsonParser.parseString(lastLine()).getAsJsonObject();
    }

    /** Runs a command that prints one line of text. */
    String say(String command) throws IOException {
        commands++;
        run.type(command);
        return lastLine();
    }

    private String lastLine() throws IOException {
        awaitOrEnd(() -> Files.readString(run.out()).endsWith("\n")
                && Files.readAllLines(run.out()).size() == commands);
        return Files.readAllLines(run.out()).getLast();
    }

    JsonObject run(String command) throws IOException {
        begin(command);
        return result();
    }

    private void awaitOrEnd(Callable<Boolean> condition) throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !run.process().isAlive() || condition.call());
        assertThat(run.process().isAlive()).as(Files.readString(run.err())).isTrue();
    }

    void leave() throws IOException, InterruptedException {
        assertThat(run.finish().status()).isZero();
    }

    static void assertSoakPassed(JsonObject soak, int swaps) {
        assertThat(Stream.of("lost", "duplicated", "reordered", "corrupt", "swaps")
                        .map(key -> soak.get(key).getAsInt()))
                .containsExactly(0, 0, 0, 0, swaps);
        assertThat(soak.get("messages").getAsLong()).isPositive();
    }
}
