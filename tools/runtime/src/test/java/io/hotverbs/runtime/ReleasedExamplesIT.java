package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.platform.console.ConsoleLauncher;

/** The examples of a release and its provider {@code tiny}, as compiled then, run on today's bundles. */
class ReleasedExamplesIT extends ReleaseCheck {
    @ForEachRelease
    void theProgramsPassTheirOwnTestsOnTodaysEmbedded(Build release) throws Exception {
        Path examples = release.jar("examples");

        runTestsBeside(examples, examples, Build.TODAY.jar("conformance"));
    }

    /** Its tests list the rules that pass, so they get the kit of their time. */
    @ForEachRelease
    void tinyPassesItsOwnTestsOnTodaysEmbedded(Build release) throws Exception {
        runTestsBeside(release.jar("tiny"), release.jar("conformance"));
    }

    @ForEachRelease
    void theComponentsRunInTodaysLauncher(Build release) throws Exception {
        Sandbox.Outcome outcome =
                run(Build.TODAY, "-c", """
                verbs:remove sim0
                verbs:add sim0 --address fd00::1
                felix:start '%s'
                example:echo fd00::1 before
                verbs:swap sim0 sim
                example:echo fd00::1 after
                """.formatted(release.jar("examples").toUri()));

        assertThat(outcome.err()).as(outcome.out()).isEmpty();
        assertThat(outcome.out().lines()).containsSubsequence("before", "after");
    }

    @ForEachRelease
    void tinyPassesTodaysKitAndIsUpgradedUnderTraffic(Build release) throws Exception {
        Console console = open(Build.TODAY, "--providers", offer("providers", release.jar("tiny")));
        JsonObject card = console.run("verbs:add tiny0 --firmware 9.0");
        assertThat(text(card, "provider"))
                .as("%s", console.run("verbs:match tiny0"))
                .isEqualTo("tiny");

        JsonObject report = console.run("verbs:conformance tiny0");
        assertThat(report.get("failed").getAsInt()).isZero();
        assertThat(report.get("passed").getAsInt()).isPositive();

        console.run("verbs:traffic tiny0 tiny0");
        awaitTraffic(console);
        JsonObject swap = console.run("verbs:swap tiny0 '" + release.jar("tiny:next") + "'");
        assertThat(swap.toString()).contains("\"from\":\"tiny:1.0.0\"", "\"to\":\"tiny:1.0.1\"");
        awaitTraffic(console);
        Console.assertSoakPassed(console.run("verbs:traffic --stop"), 1);
        console.leave();
    }

    /** Runs the integration tests of the released module that built {@code jar}, with today's {@code embedded}. */
    private void runTestsBeside(Path jar, Path... furtherJars) throws Exception {
        Path tests = jar.resolveSibling("test-classes");
        List<Path> own = new ArrayList<>(List.of(furtherJars));
        for (String artifact : List.of("embedded", "verbs-api", "channel")) {
            own.add(Build.TODAY.jar(artifact));
        }
        own.add(tests);
        Stream<String> libraries = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> !entry.contains("/target/"));
        List<String> classPath =
                Stream.concat(own.stream().map(Path::toString), libraries).toList();

        Tool.run(
                folder,
                "env",
                "-C",
                jar.getParent().getParent().toString(),
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                String.join(File.pathSeparator, classPath),
                ConsoleLauncher.class.getName(),
                "execute",
                "--scan-class-path=" + tests,
                "--include-classname=.*IT",
                "--fail-if-no-tests",
                "--details=summary",
                "--disable-banner");
    }
}
