package io.hotverbs.bench;

import io.hotverbs.programs.GrpcEcho;
import io.hotverbs.programs.KilledPeer;
import io.hotverbs.programs.NettyEcho;
import io.hotverbs.programs.SelfSigned;
import io.hotverbs.programs.ShortConnections;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Measures programs that know nothing of Hotverbs, with the JVM's default flags: on loopback TCP, or behind {@code hotverbs run}. */
record Unchanged(boolean onVerbs) {
    private static final Path LAUNCHER = Path.of(System.getProperty("hotverbs.launcher"));
    private static final Path PROGRAMS = LAUNCHER.resolveSibling("tools/programs/target");
    private static final Path BENCH = LAUNCHER.resolveSibling("tools/bench");
    private static final String ECHOES = PROGRAMS + "/classes:" + PROGRAMS + "/lib/*";
    private static final AtomicInteger PORTS = new AtomicInteger(14_400);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

    /** A run behind the agent that puts more on loopback has not gone by verbs. */
    private static final long MOST_LOOPBACK_BYTES = 1_000_000;

    /** The same for thousands of connections, each of which puts its TCP handshake there. */
    private static final long MOST_HANDSHAKE_BYTES = 20_000_000;

    private interface Run {
        double in(Path folder) throws IOException;
    }

    double nettyRoundTripsPerSecond(int clients) {
        int port = PORTS.incrementAndGet();
        String main = NettyEcho.class.getName();
        return measure(folder -> lastNumber(against(
                java(folder, ECHOES, main, "serve", "127.0.0.1", port),
                port,
                java(folder, ECHOES, main, "measure", "127.0.0.1", port, clients))));
    }

    double grpcCallsPerSecond() {
        int port = PORTS.incrementAndGet();
        String main = GrpcEcho.class.getName();
        return measure(folder -> {
            Path keys = SelfSigned.create(folder.resolve("keys.p12")).file();
            return lastNumber(against(
                    java(folder, ECHOES, main, "serve", keys, port),
                    port,
                    java(folder, ECHOES, main, "measure", keys, port)));
        });
    }

    double connectionsPerSecond() {
        return measure(
                MOST_HANDSHAKE_BYTES,
                folder -> lastNumber(Programs.linesOf(java(folder, ECHOES, ShortConnections.class.getName()))));
    }

    double millisecondsToNoticeAKill(String connection) {
        return measure(
                folder -> lastNumber(Programs.linesOf(java(folder, ECHOES, KilledPeer.class.getName(), connection))));
    }

    /** Returns the rate of the records that follow the warm-up. Each has 1,000 bytes. */
    double kafkaRecordsPerSecond(int warmUp, int records) {
        int port = PORTS.addAndGet(2);
        String controller = "127.0.0.1:" + (port - 1);
        return measure(folder -> {
            String kafka = classPathOf("kafka");
            Path broker = Files.write(
                    folder.resolve("broker.properties"),
                    List.of(
                            "node.id=1",
                            "process.roles=broker,controller",
                            "controller.listener.names=CONTROLLER",
                            "controller.quorum.voters=1@" + controller,
                            "listeners=CONTROLLER://" + controller + ",PLAINTEXT://127.0.0.1:" + port,
                            "log.dirs=" + folder.resolve("log")));
            Programs.linesOf(java(
                    folder,
                    kafka,
                    "kafka.tools.StorageTool",
                    "format",
                    "--cluster-id",
                    "SG90dmVyYnNCZW5jaG1hcms",
                    "--config",
                    broker));
            String summary = against(
                            java(folder, kafka, "kafka.Kafka", broker),
                            port,
                            java(
                                    folder,
                                    kafka,
                                    "org.apache.kafka.tools.ProducerPerformance",
                                    "--bootstrap-server",
                                    "127.0.0.1:" + port,
                                    "--topic",
                                    "bench",
                                    "--record-size",
                                    1000,
                                    "--throughput",
                                    -1,
                                    "--num-records",
                                    warmUp + records,
                                    "--warmup-records",
                                    warmUp))
                    .getLast();
            return Pattern.compile("^" + records + " .*records sent, ([\\d.]+) records/sec")
                    .matcher(summary)
                    .results()
                    .mapToDouble(found -> Double.parseDouble(found.group(1)))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("Kafka's producer has ended with: " + summary));
        });
    }

    /** Returns the median rate of the shuffles that follow the warm-up. */
    double sparkMegabytesPerSecond(int warmUp, int shuffles) {
        return measure(folder -> {
            String spark = classPathOf("spark");
            // The executors are started from what looks like an installation.
            Files.createFile(folder.resolve("RELEASE"));
            Path jars = Files.createDirectory(folder.resolve("jars"));
            String[] libraries = spark.split(":", -1);
            for (int i = 0; i < libraries.length; i++) {
                Files.createSymbolicLink(jars.resolve(i + ".jar"), Path.of(libraries[i]));
            }
            String source = BENCH.resolve("programs/Repartition.java").toString();
            if (ToolProvider.getSystemJavaCompiler()
                            .run(
                                    null,
                                    null,
                                    null,
                                    "-proc:none",
                                    "-nowarn",
                                    "-cp",
                                    spark,
                                    "-d",
                                    folder.toString(),
                                    source)
                    != 0) {
                throw new IllegalStateException(source + " does not compile");
            }
            var command = Stream.concat(
                    Stream.of("env", "SPARK_HOME=" + folder, "SPARK_SCALA_VERSION=2.13", "SPARK_LOCAL_IP=127.0.0.1"),
                    java(
                            folder,
                            folder + ":" + spark,
                            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                            "--add-opens=java.base/java.nio=ALL-UNNAMED",
                            "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                            "--add-opens=java.base/java.util=ALL-UNNAMED",
                            "Repartition",
                            folder,
                            warmUp + shuffles)
                            .stream());
            return Readings.median(Programs.linesOf(command.toList()).stream()
                    .skip(warmUp)
                    .map(Double::valueOf)
                    .toList());
        });
    }

    private static String classPathOf(String program) throws IOException {
        return Files.readString(BENCH.resolve("target/" + program + ".classpath"));
    }

    private double measure(Run run) {
        return measure(MOST_LOOPBACK_BYTES, run);
    }

    private double measure(long mostLoopbackBytes, Run run) {
        try {
            Path folder = Files.createTempDirectory("hotverbs-bench-");
            try {
                long before = loopbackBytes();
                double figure = run.in(folder);
                if (onVerbs && loopbackBytes() - before > mostLoopbackBytes) {
                    throw new IllegalStateException("a program has stayed on TCP behind hotverbs run");
                }
                return figure;
            } finally {
                Programs.linesOf(List.of("rm", "-rv", folder.toString()));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static long loopbackBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/net/dev")).stream()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(columns -> columns[0].equals("lo:"))
                .mapToLong(columns -> Long.parseLong(columns[1]))
                .sum();
    }

    private List<String> java(Path folder, String classPath, Object... arguments) {
        return Stream.of(
                        onVerbs ? List.of(LAUNCHER, "run") : List.of(),
                        List.of(Programs.JAVA, "-Xmx1g", "-Djava.io.tmpdir=" + folder, "-cp", classPath),
                        List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"),
                        List.of(arguments))
                .flatMap(List::stream)
                .map(String::valueOf)
                .toList();
    }

    private static List<String> against(List<String> server, int port, List<String> client) {
        Process serving = Programs.start(new ProcessBuilder(server).redirectOutput(Redirect.DISCARD));
        try {
            while (serving.isAlive() && !isListening(port)) {
                LockSupport.parkNanos(LOOK_AGAIN.toNanos());
            }
            return Programs.linesOf(client);
        } finally {
            serving.destroy();
            serving.onExit().join();
        }
    }

    private static boolean isListening(int port) {
        try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private static double lastNumber(List<String> lines) {
        return Double.parseDouble(lines.getLast());
    }
}
