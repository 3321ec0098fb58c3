package io.hotverbs.runtime;

import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** A test that runs the launchers of a release and of today. */
abstract class ReleaseCheck extends SandboxedTest {
    Console open(Build build, String... arguments) throws IOException {
        return new Console(hotverbs.start(build.launcher(), arguments));
    }

    Sandbox.Outcome run(Build build, String... arguments) throws IOException, InterruptedException {
        return hotverbs.start(build.launcher(), arguments).finish();
    }

    /** Copies files into a providers folder, which nobody else may be able to write, and returns its name. */
    String offer(String providers, Path... files) throws IOException {
        Path target = Files.createDirectories(
                folder.resolve(providers),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        for (Path file : files) {
            Files.setPosixFilePermissions(
                    Files.copy(file, target.resolve(file.getFileName())), PosixFilePermissions.fromString("rw-------"));
        }
        return providers;
    }

    /** Runs a command that prints an array. */
    static List<JsonObject> list(Console console, String command) throws IOException {
        return JsonParser.parseString(console.say(command + " --json")).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    /** Returns a key's value as text, also if it is null. */
    static String text(JsonObject object, String key) {
        return object.get(key).isJsonNull() ? "null" : object.get(key).getAsString();
    }

    /** Waits until the traffic of {@code verbs:traffic} has moved on. */
    static void awaitTraffic(Console console) throws IOException {
        long before = console.run("verbs:traffic").get("messages").getAsLong();
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .until(() -> console.run("verbs:traffic").get("messages").getAsLong() > before);
    }
}
