package io.hotverbs.runtime.launcher;

import io.hotverbs.runtime.Launch;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Offers second processes to workloads: the same Java, flags and class path as this one, and its place for temporary files. */
record PeerLauncher(Path temporary) implements Supplier<ProcessBuilder> {
    static final Map<String, String> PROPERTIES = Map.of("hotverbs.launches", "peer");

    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(4);

    @Override
    public ProcessBuilder get() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // Standard output carries the peer's replies, whatever logging the user's flags ask for.
        command.addAll(List.of("-Xlog:all=off:stdout", "-Xlog:jfr+startup=off:stderr"));
        command.add("-Djava.io.tmpdir=" + temporary);
        command.add("-D" + Launch.PEER + "=true");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        var builder = new ProcessBuilder(command);
        // Their flags are among the arguments already, and an agent cannot be loaded twice.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder;
    }

    /** Ends the processes that this one started and that still run, as they may after a signal. */
    static void endPeers() {
        for (ProcessHandle peer : ProcessHandle.current().children().toList()) {
            peer.destroy();
            awaitExit(peer);
            peer.destroyForcibly();
            awaitExit(peer);
        }
    }

    private static void awaitExit(ProcessHandle peer) {
        peer.onExit()
                .completeOnTimeout(peer, TIME_TO_EXIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
