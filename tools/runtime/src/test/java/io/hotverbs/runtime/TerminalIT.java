package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The prompt, in tmux. */
class TerminalIT extends SandboxedTest {
    private String tmux(String... words) throws Exception {
        return Tool.run(
                folder,
                Stream.concat(
                                Stream.of(
                                        "tmux",
                                        "-u",
                                        "-f",
                                        "/dev/null",
                                        "-S",
                                        folder.resolve("tmux").toString()),
                                Stream.of(words))
                        .toArray(String[]::new));
    }

    private void press(String expected, String... keys) throws Exception {
        tmux(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(tmux("capture-pane", "-p").strip()).containsPattern("(?s)" + expected));
    }

    @Test
    void itCompletesSuggestsGraphsAndSurvivesCtrlC() throws Exception {
        useThePrompt("Hotverbs", "");
    }

    /** The program's own standard streams must stay as they are. */
    @Test
    @Tag("thorough")
    void soDoesThatOfAProgramBehindRun() throws Exception {
        Sandbox.Run server =
                new Java(hotverbs, List.of(), List.of("run")).start(Scenes.class, "greet", "127.0.0.1", 0, 1);
        try {
            Java.awaitPort(server);
            String pid = Long.toString(server.process().pid());
            assertThat(hotverbs.run("attach", pid, "-c", "verbs:add hns0 --model hip08; verbs:add hns1 --model hip08")
                            .status())
                    .isZero();

            useThePrompt("Attached to process " + pid, "attach " + pid);

            assertThat(server.process().isAlive()).isTrue();
        } finally {
            Sandbox.Outcome outcome = Java.stop(server);
            assertThat(outcome.out()).hasLineCount(1);
            assertThat(outcome.err()).startsWith("Picked up").hasLineCount(1);
        }
    }

    private void useThePrompt(String greeting, String arguments) throws Exception {
        assumeTrue(
                Boolean.getBoolean("hotverbs.shared.required") || Files.exists(Path.of("/usr/bin/tmux")),
                "it needs tmux");
        tmux(
                "new-session",
                "-d",
                "-x",
                "120",
                "-y",
                "50",
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "HOTVERBS_NO_BUILD=1",
                "HOME=" + folder,
                "TMPDIR=" + hotverbs.temporary(),
                "sh",
                "-c",
                "trap : INT; \"$0\" " + arguments + "; echo \"left with $?\"; read end",
                Sandbox.SCRIPT.toString());
        try {
            press("^" + greeting + "[^\n]*\nhotverbs>$");
            press("> verbs:traffic$", "verbs:traf", "Tab");
            press("hns0 +hns1", "hn", "Tab", "Tab");
            press("is running.*>$", "C-u", "verbs:traffic hns0", "Enter");
            press("hip08:1.1.0 --dry-run$", "swap hns0 hip08:1", "Tab", "--dr", "Tab");
            press("hip08:2.1.0 -> hip08:1.1.0, paused.*>$", "C-w", "Enter");
            press("█.*▲.*Ctrl-C ends it.$", "top", "Enter");
            press("paused [^\n]*\nhotverbs>$", "C-c");
            press("Lost +0.*Swaps +1.*passed\nhotverbs>$", "verbs:traffic --stop", "Enter");
            press("did you mean verbs:receive.*>$", "recieve", "Enter");
            press("Waiting on[^>]*$", "verbs:receive " + folder.resolve("copy"), "Enter");
            press("interrupted\nhotverbs>$", "C-c");
            press("> recieve$", "Up", "Up");
            Files.writeString(folder.resolve("a b.bin"), "");
            press("/a\\\\ b.bin$", "C-u", "echo; send " + folder + "/a", "Tab");
            press("/a b.bin\"$", "C-u", "send \"" + folder + "/a", "Tab");
            press("left with 0$", "C-u", "C-d");
        } finally {
            tmux("kill-server");
        }
        assertThat(folder.resolve(".hotverbs_history")).content().contains("verbs:traffic hns0");
        assertThat(folder).isDirectoryNotContaining("glob:**/{copy,*.part}");
    }
}
