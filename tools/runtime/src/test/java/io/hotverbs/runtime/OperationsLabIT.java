package io.hotverbs.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A service among the programs and restrictions that it meets in production. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class OperationsLabIT extends SandboxedTest {
    private static final Path DIST = Path.of("target/dist").toAbsolutePath();

    @BeforeAll
    static void needsTheLab() {
        Tool.assumeLab();
    }

    @Test
    void prometheusFindsNoFaultAndScrapesASwap() throws Exception {
        try (Served served = Served.start(hotverbs, folder.resolve("data"), "").awaitReady()) {
            served.attach("verbs:swap sim1 sim:0.2.0; verbs:rollback sim1");
            Path metrics = Files.writeString(
                    folder.resolve("metrics.txt"), served.get("/metrics").body());
            assertThat(Tool.run(folder, "sh", "-c", "promtool check metrics <\"$0\"", metrics.toString()))
                    .isEmpty();

            Path rules = Files.writeString(folder.resolve("rules.yml"), blockOfTheManual("yaml", "groups:"));
            Path settings =
                    Files.writeString(folder.resolve("prometheus.yml"), """
                    global: {scrape_interval: 200ms, scrape_timeout: 200ms, evaluation_interval: 200ms}
                    rule_files: ['%s']
                    scrape_configs: [{job_name: hotverbs, static_configs: [{targets: ['%s']}]}]
                    """.formatted(rules, served.metricsAddress()));
            String address = "127.0.0.1:" + freePort();
            try (Tool prometheus = Tool.start(
                    folder,
                    List.of(
                            "prometheus",
                            "--config.file=" + settings,
                            "--storage.tsdb.path=" + folder.resolve("tsdb"),
                            "--web.listen-address=" + address))) {
                Sandbox.awaitText(prometheus.output(), "ready to receive");
                String swaps = "hotverbs_swaps_total{device='hns0',cause='request'}";
                awaitResult(address, swaps + " == 0");

                served.attach("verbs:swap hns0 hip08:1");

                awaitResult(address, swaps + " == 1");
                awaitResult(address, "hotverbs_device_info{device='hns0',version='1.1.0'}");
                awaitResult(address, "increase(hotverbs_swap_pause_seconds_sum{device='hns0'}[5m]) > 0");
                prometheus.process().destroy();
                prometheus.finish();
            }
        }
    }

    private static String blockOfTheManual(String language, String start) throws IOException {
        String manual = Files.readString(Sandbox.SCRIPT.resolveSibling("docs/operations.md"));
        int from = manual.indexOf("```" + language + "\n" + start) + language.length() + 4;
        return manual.substring(from, manual.indexOf("```", from));
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static void awaitResult(String prometheus, String query) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(
                                Served.get(prometheus, "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                                        .body())
                        .contains("\"value\""));
    }

    /** Runs the installation at {@code /opt} as a user, where all is read-only but {@code /dev/shm} and the data folder at {@code /srv}. */
    private List<String> confined(int user, String... arguments) {
        String script = """
                mount --bind "$1" /srv; mount --bind -o ro "$2" /opt; mount --bind -o ro "$3" /mnt
                mount --bind -o ro /tmp /tmp; mount -o remount,bind,ro /; cd /
                exec setpriv --reuid %1$d --regid %1$d --clear-groups env -i PATH=/usr/bin:/bin JAVA_HOME=/mnt TMPDIR=/tmp NOTIFY_SOCKET=$4 bash /opt/hotverbs "${@:5}"
                """.formatted(user);
        return Stream.concat(
                        Stream.of(
                                "unshare",
                                "--mount",
                                "bash",
                                "-ec",
                                script,
                                "-",
                                folder.resolve("data").toString(),
                                DIST.toString(),
                                System.getProperty("java.home"),
                                notifySocket()),
                        Stream.of(arguments))
                .toList();
    }

    private String notifySocket() {
        return "@hotverbs-test-" + folder.getFileName();
    }

    @Test
    void itServesWithoutRootFromAReadOnlySystemTellsSystemdAndRefusesOtherUsers() throws Exception {
        int user = 61001;
        Files.setAttribute(Files.createDirectory(folder.resolve("data")), "unix:uid", user);
        try (Tool systemd = Tool.start(
                folder,
                List.of(
                        "socat",
                        "-d",
                        "-d",
                        "-u",
                        "ABSTRACT-RECV:" + notifySocket().substring(1),
                        "STDOUT"))) {
            Sandbox.awaitText(systemd.output(), "starting data transfer");
            try (Tool service = Tool.start(folder, confined(user, "--data", "/srv", "serve"))) {
                Sandbox.awaitText(systemd.output(), "READY=1");
                String pid = Long.toString(service.process().pid());

                try (Tool own = Tool.start(
                        folder,
                        confined(
                                user,
                                "attach",
                                "/srv",
                                "-c",
                                "verbs:swap hns0 hip08:1; verbs:perf send_lat --seconds 0.1"))) {
                    assertThat(own.finish()).contains("-> hip08:1.1.0", "send_lat");
                }
                try (Tool other = Tool.start(folder, confined(user + 1, "attach", pid, "-c", "verbs:devices"))) {
                    assertThat(other.finish(1)).contains("only its own user, " + user);
                }
                // The file's mode does not stop root.
                try (SocketChannel root =
                        SocketChannel.open(UnixDomainSocketAddress.of(ServeIT.socketOf(service.process())))) {
                    assertThat(new String(Channels.newInputStream(root).readAllBytes(), UTF_8))
                            .contains("only the user " + user);
                }
                assertThat(Tool.run(folder, "ss", "-Hltup")).doesNotContain("pid=" + pid + ",");

                service.process().toHandle().destroy();
                assertThat(service.finish()).doesNotContain("WARN", "ERROR");
                Sandbox.awaitText(systemd.output(), "STOPPING=1");
            }
        }
    }

    @Test
    void systemdAcceptsTheSampleUnit() throws Exception {
        String unit = Files.readString(DIST.resolve("hotverbs.service"))
                .replace("/opt/hotverbs/hotverbs", Sandbox.SCRIPT.toString());

        assertThat(Tool.run(
                        folder,
                        "systemd-analyze",
                        "verify",
                        Files.writeString(folder.resolve("hotverbs.service"), unit)
                                .toString()))
                .doesNotContain("hotverbs.service");
    }

    @Test
    void kafkaIsSwappedTenTimesUnderItsProducer() throws Exception {
        Path shared = Sandbox.SCRIPT.resolveSibling("../shared");
        String classPath = Tool.run(
                        folder,
                        shared.resolve("jars").toString(),
                        "org.apache.kafka:kafka_2.13:4.4.0",
                        "org.apache.kafka:kafka-tools:4.4.0")
                .strip()
                .lines()
                .toList()
                .getLast();
        List<String> java =
                List.of("run", Java.command(), "-Xmx1g", "-Djava.io.tmpdir=" + hotverbs.temporary(), "-cp", classPath);
        String broker = "127.0.0.1:" + freePort();
        String controller = "127.0.0.1:" + freePort();
        Path settings = Files.writeString(
                folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%2$s
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                log.dirs=%3$s
                """.formatted(broker, controller, folder.resolve("kafka")));
        assertThat(start(java, "kafka.tools.StorageTool format -t AAAAAAAAQACAAAAAAAAAAQ -c " + settings)
                        .finish()
                        .status())
                .isZero();
        Sandbox.Run kafka = start(java, "kafka.Kafka " + settings);
        try {
            String pid = Long.toString(kafka.process().pid());
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> Tool.run(folder, "ss", "-Hltn").contains(broker.substring(broker.indexOf(':')) + " "));
            Sandbox.Run producer = start(
                    java,
                    "org.apache.kafka.tools.ProducerPerformance --topic t --num-records 400000 --record-size 1000 --throughput 10000 --print-metrics --bootstrap-server "
                            + broker);
            Sandbox.awaitText(producer.out(), "records sent");
            long before = bytesReceivedBy(pid);

            for (int swap = 0; swap < 10; swap++) {
                JsonObject report = hotverbs.run(
                                "attach", pid, "-c", "verbs:swap nio-shm sim:0.2." + swap % 2 + " --json")
                        .document();
                assertThat(report.get("queue_pairs").getAsInt()).isPositive();
            }

            assertThat(producer.process().isAlive())
                    .as("the producer outlasts the swaps")
                    .isTrue();
            assertThat(bytesReceivedBy(pid)).isGreaterThan(before);
            assertThat(producer.finish().out())
                    .contains("400000 records sent")
                    .containsPattern("producer-metrics:record-error-total:.*: 0\\.000")
                    .containsPattern("producer-metrics:connection-close-total:.*: [01]\\.000");
            assertThat(bytesReceivedBy(pid)).isGreaterThan(400_000_000);
        } finally {
            Java.stop(kafka);
        }
    }

    private Sandbox.Run start(List<String> java, String words) throws IOException {
        return hotverbs.start(
                Stream.concat(java.stream(), Stream.of(words.split(" ", -1))).toArray(String[]::new));
    }

    private long bytesReceivedBy(String pid) throws Exception {
        return hotverbs.run("attach", pid, "-c", "verbs:counters nio-shm --json")
                .document()
                .get("bytes_received")
                .getAsLong();
    }
}
