package io.hotverbs.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the classes named {@code *Stress} under jcstress, which starts a JVM for each race. */
@Tag("thorough")
class StressTest {
    @Test
    void noRaceHasAForbiddenOutcome(@TempDir Path folder) throws IOException, InterruptedException {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "a race needs two processors");
        Path log = folder.resolve("log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main"));
        command.addAll(List.of(
                "-v -sc false -f 1 -fsm 1 -iters 3 -time 500 -strideSize 32 -strideCount 2 -jvmArgs -XX:+UseG1GC"
                        .split(" ", -1)));
        int status = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        assertThat(Files.readString(log))
                .contains("Failed tests: No matches", "Error tests: No matches", "All remaining tests: 4 matching");
        assertThat(status).isZero();
    }
}
