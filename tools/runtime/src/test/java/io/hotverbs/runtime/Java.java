package io.hotverbs.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts unchanged programs behind {@code hotverbs run}.
 *
 * @param wrapper a command that runs the launcher, for instance in a network namespace
 * @param run the launcher's arguments
 */
record Java(Sandbox sandbox, List<String> wrapper, List<String> run) {
    private static final String TARGET = System.getProperty("hotverbs.root") + "/tools/programs/target";

    /** Netty, gRPC and the programs on them. */
    static final String PROGRAMS = TARGET + "/classes:" + TARGET + "/lib/*";

    static Java verbose(Sandbox sandbox) {
        return new Java(sandbox, List.of(), List.of("run", "--verbose", "--offer-timeout=60000"));
    }

    static String command() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    Sandbox.Run start(Class<?> program, Object... arguments) throws IOException {
        String classPath = program == Scenes.class
                ? Path.of("target/test-classes").toAbsolutePath().toString()
                : PROGRAMS;
        return sandbox.startUnder(
                wrapper,
                Stream.of(
                                run,
                                List.of(
                                        command(),
                                        "-XX:TieredStopAtLevel=1",
                                        "-XX:+UseSerialGC",
                                        "-Djava.io.tmpdir=" + sandbox.temporary()),
                                List.of("-cp", classPath, program.getName()),
                                List.of(arguments))
                        .flatMap(List::stream)
                        .map(String::valueOf)
                        .toArray(String[]::new));
    }

    /** Waits until a server has said "listening on PORT". */
    static int awaitPort(Sandbox.Run server) throws IOException {
        Sandbox.awaitText(server.out(), "\n");
        return Integer.parseInt(
                Files.readAllLines(server.out(), UTF_8).getFirst().replace("listening on ", ""));
    }

    static Sandbox.Outcome stop(Sandbox.Run server) throws IOException, InterruptedException {
        server.process().toHandle().destroy();
        return server.finish();
    }
}
