package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/** A runtime under {@code hotverbs serve}, with a data folder of that name and its metrics on a free port. */
record Served(Sandbox sandbox, String name, Sandbox.Run run) implements AutoCloseable {
    /** {@code settings} are lines for {@code io.hotverbs.core}. */
    static Served start(Sandbox sandbox, Path data, String settings) throws IOException {
        Path config = Files.createDirectories(data.resolve("config"));
        Files.writeString(config.resolve("io.hotverbs.core.cfg"), settings);
        return new Served(
                sandbox,
                data.toString(),
                sandbox.start("--data", data.toString(), "serve", "--metrics", "127.0.0.1:0"));
    }

    Served awaitReady() {
        Sandbox.awaitText(run.err(), "Ready");
        return this;
    }

    Sandbox.Outcome attach(String commands) throws IOException, InterruptedException {
        return sandbox.run("attach", name, "-c", commands);
    }

    JsonElement json(String command) throws IOException, InterruptedException {
        return attach(command + " --json").documents().getFirst();
    }

    String providerOf(String device) throws IOException, InterruptedException {
        return json("verbs:info " + device)
                .getAsJsonArray()
                .get(0)
                .getAsJsonObject()
                .get("provider")
                .getAsString();
    }

    String metricsAddress() throws IOException {
        return Pattern.compile("http://(.*)/metrics")
                .matcher(Files.readString(run.err()))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return get(metricsAddress(), path);
    }

    static HttpResponse<String> get(String address, String path) throws IOException, InterruptedException {
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            return http.send(
                    HttpRequest.newBuilder(URI.create("http://" + address + path))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }

    @Override
    public void close() {
        run.process().toHandle().destroy();
        assertThat(run.process().onExit()).succeedsWithin(Duration.ofMinutes(1));
        assertThat(run.process().exitValue()).isZero();
    }
}
