package io.hotverbs.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.hotverbs.traffic.perf.CorePin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Runs what is measured, each in processes of its own. Of two ends, each has a core to itself. */
final class Programs {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration TIME_TO_LISTEN = Duration.ofMillis(300);
    private static final AtomicInteger PORTS = new AtomicInteger(13_400);
    private static final int CLIENT_CORE = CorePin.core(true);
    private static final int SERVER_CORE = CorePin.core(false);

    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** A bare best case of the short path, which lies beside the checkout and is not part of it. */
    private static final Path PROTOTYPE =
            Path.of(System.getProperty("hotverbs.launcher")).resolveSibling("../shared/bench/ShortPath.java");

    /** What a native peer reports. */
    record Report(double latencyUs, double gbPerS, double mmsgPerS) {}

    private Programs() {}

    /** Fails now, and not minutes into a run. */
    static void requirePeers() {
        for (String tool : List.of("ucx_perftest", "fi_pingpong")) {
            if (Stream.of(System.getenv("PATH").split(":", -1))
                    .noneMatch(folder -> Files.isExecutable(Path.of(folder, tool)))) {
                throw new IllegalStateException(tool + " is missing; on Debian, install ucx-utils libfabric-bin");
            }
        }
    }

    static JsonObject hotverbs(String command) {
        return JsonParser.parseString(
                        lastLineOf(List.of(System.getProperty("hotverbs.launcher"), "-c", command + " --json")))
                .getAsJsonObject();
    }

    static Report ucx(boolean onTcp, String test, int bytes, int iterations) {
        String common = "env UCX_WARN_UNUSED_ENV_VARS=n UCX_TLS=" + (onTcp ? "tcp" : "posix,cma,self")
                + " ucx_perftest -p " + PORTS.incrementAndGet();
        String options = " -f -v -t " + test + " -s " + bytes + " -n " + iterations + " -w " + iterations / 10;
        String line = against(common + " -c " + SERVER_CORE, common + " 127.0.0.1 -c " + CLIENT_CORE + options);
        String[] columns = line.split(",", -1);
        return new Report(
                Double.parseDouble(columns[1]),
                Double.parseDouble(columns[5]) * (1 << 20) / 1e9,
                Double.parseDouble(columns[7]) / 1e6);
    }

    static Report libfabric(int bytes, int iterations) {
        String common = " fi_pingpong -p udp;ofi_rxd -e rdm -S " + bytes + " -I " + iterations;
        int port = PORTS.incrementAndGet();
        String server = "taskset -c " + SERVER_CORE + common + " -B " + port;
        String client = "taskset -c " + CLIENT_CORE + common + " -P " + port + " 127.0.0.1";
        String[] columns = against(server, client).strip().split("\\s+", -1);
        return new Report(
                Double.parseDouble(columns[6]), Double.parseDouble(columns[5]) / 1e3, Double.parseDouble(columns[7]));
    }

    static double alone(Class<?> program, String... arguments) {
        return Double.parseDouble(lastLineOf(java(program, arguments)));
    }

    /** Runs a program under another garbage collector than the launcher's, such as {@code G1}. */
    static double withCollector(String collector, Class<?> program, String... arguments) {
        return Double.parseDouble(lastLineOf(java(program, arguments).stream()
                .map(word -> word.replace("+UseSerialGC", "+Use" + collector + "GC"))
                .toList()));
    }

    static boolean hasPrototype() {
        return Files.exists(PROTOTYPE);
    }

    /** Returns the best of the prototype's rounds, as {@code OneThread} does of its own. */
    static double prototypeNs() {
        return linesOf(List.of(JAVA, "--enable-native-access=ALL-UNNAMED", "-Dchecked", PROTOTYPE.toString())).stream()
                .mapToDouble(line -> Double.parseDouble(line.split(" ", -1)[2]))
                .min()
                .orElseThrow();
    }

    /** The program gets its test, its role, and a folder in memory that both ends share. */
    static double bothEnds(Class<?> program, String test) {
        return bothEnds(List.of(), program, test);
    }

    static double bothEndsOnOneCore(Class<?> program, String test) {
        return bothEnds(List.of("taskset", "-c", "" + CLIENT_CORE), program, test);
    }

    /** Both ends share two cores with two processes that only compute. */
    static double bothEndsBesideBusyOnes(Class<?> program, String test) {
        List<String> twoCores = List.of("taskset", "-c", CLIENT_CORE + "," + SERVER_CORE);
        var spin = new ProcessBuilder(joined(twoCores, List.of("sh", "-c", "while :; do :; done")));
        List<Process> busy = List.of(start(spin), start(spin));
        try {
            return bothEnds(twoCores, program, test);
        } finally {
            busy.forEach(Process::destroyForcibly);
        }
    }

    private static double bothEnds(List<String> prefix, Class<?> program, String test) {
        try {
            Path shared = Files.createTempDirectory(Path.of("/dev/shm"), "hotverbs-bench-");
            try {
                return Double.parseDouble(against(
                        joined(prefix, java(program, test, "server", shared.toString())),
                        joined(prefix, java(program, test, "client", shared.toString()))));
            } finally {
                org.agrona.IoUtil.delete(shared.toFile(), true);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<String> java(Class<?> program, String... arguments) {
        return Stream.of(
                        List.of(JAVA),
                        ManagementFactory.getRuntimeMXBean().getInputArguments(),
                        List.of("-cp", System.getProperty("java.class.path"), program.getName()),
                        List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }

    private static String against(String server, String client) {
        return against(List.of(server.split(" ", -1)), List.of(client.split(" ", -1)));
    }

    private static String against(List<String> server, List<String> client) {
        Process serving = start(new ProcessBuilder(server).redirectOutput(ProcessBuilder.Redirect.DISCARD));
        try {
            LockSupport.parkNanos(TIME_TO_LISTEN.toNanos());
            return lastLineOf(client);
        } finally {
            serving.destroyForcibly().onExit().join();
        }
    }

    private static String lastLineOf(List<String> command) {
        return linesOf(command).getLast();
    }

    static List<String> linesOf(List<String> command) {
        Process process = start(new ProcessBuilder(command));
        CompletableFuture<Process> inTime = process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        var _ = inTime.exceptionally(_ -> process.destroyForcibly());
        List<String> lines = process.inputReader().lines().toList();
        int status = process.onExit().join().exitValue();
        if (status != 0 || lines.isEmpty()) {
            String end = inTime.isCompletedExceptionally()
                    ? " was killed after " + PATIENCE.toMinutes() + " minutes"
                    : " ended with status " + status;
            throw new IllegalStateException(String.join(" ", command) + end + ", and printed " + lines);
        }
        return lines;
    }

    static Process start(ProcessBuilder builder) {
        try {
            return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
