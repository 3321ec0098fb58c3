package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmbeddedAttachIT extends SandboxedTest {
    @Test
    void aDaemonRuntimeLetsItsJvmEndWithAClientInMidCommandAndLeavesNothing() throws Exception {
        List<String> command = List.of(
                Java.command(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Djava.io.tmpdir=" + hotverbs.temporary(),
                "-cp",
                System.getProperty("java.class.path"),
                Forgetful.class.getName());
        try (Tool program = Tool.start(folder, command)) {
            Sandbox.awaitText(program.output(), "started");
            Path socket = ServeIT.socketOf(program.process());
            Sandbox.Run client = hotverbs.start(
                    "attach",
                    Long.toString(program.process().pid()),
                    "-c",
                    "verbs:traffic sim0; help lb; verbs:swap sim0 sim:0.2.0; verbs:top --seconds 3600");
            Sandbox.awaitText(client.out(), "-> sim:0.2.0");

            program.process().getOutputStream().close();

            assertThat(program.finish()).isEqualTo("started\nits streams are its own\n");
            client.finish().assertFailed(1, "has ended the session");
            assertThat(socket).doesNotExist();
        }
    }
}
