package io.hotverbs.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Starts the real {@code ./hotverbs} in a folder of its own, and checks afterwards that nothing was left behind. */
final class Sandbox implements AutoCloseable {
    static final Path SCRIPT = Path.of(System.getProperty("hotverbs.root"), "hotverbs");
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** A short run would spend half of its time on compiling code that it is done with. */
    static final String SHORT_RUN = "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=5";

    private final Path folder;
    private final Path temporary;
    private final List<ProcessHandle> started = new ArrayList<>();

    private String jvmOptions = SHORT_RUN;

    record Outcome(int status, String out, String err) {
        /** Returns the documents on standard output, one a line, of a run that must have succeeded. */
        List<JsonElement> documents() {
            assertThat(status).as(err).isZero();
            return out.lines().map(JsonParser::parseString).toList();
        }

        JsonObject document() {
            assertThat(documents()).hasSize(1);
            return documents().getFirst().getAsJsonObject();
        }

        void assertFailed(int expectedStatus, String cause) {
            assertThat(err).startsWith("hotverbs: ").contains(cause).hasLineCount(1);
            assertThat(status).isEqualTo(expectedStatus);
        }
    }

    record Run(Process process, Path out, Path err) {
        Outcome finish() throws IOException, InterruptedException {
            process.getOutputStream().close();
            assertThat(process.waitFor(PATIENCE)).as("ends by itself").isTrue();
            return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        }

        void type(String line) throws IOException {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        }
    }

    Sandbox(Path folder) throws IOException {
        this.folder = folder;
        this.temporary = Files.createDirectory(folder.resolve("temporary files"));
    }

    /** Gives later runs the optimising compiler, as users have it. */
    Sandbox optimising() {
        jvmOptions = "";
        return this;
    }

    Outcome run(String... arguments) throws IOException, InterruptedException {
        return start(arguments).finish();
    }

    Run start(String... arguments) throws IOException {
        return startUnder(List.of(), arguments);
    }

    /** {@code wrapper} is a command that runs another, for instance in a network namespace. */
    Run startUnder(List<String> wrapper, String... arguments) throws IOException {
        return launch(Stream.concat(wrapper.stream(), Stream.of(SCRIPT.toString())), arguments);
    }

    /** Starts the launcher of another build, such as a release. */
    Run start(Path script, String... arguments) throws IOException {
        return launch(Stream.of(script.toString()), arguments);
    }

    private Run launch(Stream<String> command, String... arguments) throws IOException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(command, Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "TMPDIR",
                        temporary.toString(),
                        "HOTVERBS_NO_BUILD",
                        "1"));
        // A JVM announces these on standard error.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("HOTVERBS_OPTS", jvmOptions);
        Process process = builder.start();
        started.add(process.toHandle());
        return new Run(process, out, err);
    }

    /** Waits until a demo has swapped under traffic, and returns its second process. */
    ProcessHandle awaitStreaming(Run demo) {
        awaitText(demo.err(), "paused");
        ProcessHandle peer = demo.process().children().findFirst().orElseThrow();
        started.add(peer);
        return peer;
    }

    static void awaitText(Path file, String text) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(file).content(UTF_8).contains(text));
    }

    Path temporary() {
        return temporary;
    }

    @Override
    public void close() {
        try {
            assertThat(started).noneMatch(ProcessHandle::isAlive);
            assertThat(temporary).isEmptyDirectory();
        } finally {
            started.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
