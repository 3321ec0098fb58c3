package io.hotverbs.bench;

import static io.hotverbs.bench.Row.Goal.NONE;
import static io.hotverbs.bench.Row.Goal.atLeast;
import static io.hotverbs.bench.Row.Goal.atMost;

import io.hotverbs.bench.blocking.BlockingEnd;
import io.hotverbs.bench.blocking.Load;
import io.hotverbs.bench.gate.GateCost;
import io.hotverbs.bench.peers.AeronEnd;
import io.hotverbs.bench.peers.BareUdp;
import io.hotverbs.bench.peers.CacheLine;
import io.hotverbs.bench.peers.MemoryCopy;
import io.hotverbs.bench.threads.ManyThreads;
import io.hotverbs.bench.threads.OneThread;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is measured, with its goals. */
final class Rows {
    private static final String TIME = "µs";
    private static final String RATE = "M/s";
    private static final String BANDWIDTH = "GB/s";
    private static final int MEBIBYTE = 1 << 20;

    private final List<Row> rows = new ArrayList<>();
    private final Figure shmLatency = latency("send_lat");
    private final Figure shmBandwidth = bandwidth("write_bw");

    private Rows() {}

    static List<Row> all() {
        var all = new Rows();
        all.addOneThread();
        all.addSharedMemory();
        all.addUdp();
        all.addBlocking();
        all.addUnchanged();
        all.addThreads();
        all.addCosts();
        all.addModels();
        return all.rows;
    }

    private void add(String title, Figure own, @Nullable Figure other, Row.Goal goal) {
        rows.add(new Row(title, own, other, goal));
    }

    private void addOneThread() {
        Figure bare = Programs.hasPrototype() ? new Figure("Bare prototype", "ns", Programs::prototypeNs) : null;
        add("One thread, 64 B SEND", oneThread("Serial", "send"), bare, bare == null ? NONE : atMost(1.7));
        add("One thread, 64 B SEND, G1", oneThread("G1", "send"), bare, bare == null ? NONE : atMost(1.7));
        add(
                "One thread, 64 B WRITE with immediate, G1",
                oneThread("G1", "write"),
                bare,
                bare == null ? NONE : atMost(2));
    }

    private void addThreads() {
        for (String link : List.of("shm", "udp")) {
            Figure apart = alone("Their own devices", RATE, ManyThreads.class, link, "NOTHING");
            add(
                    "Two threads, own queues, " + link,
                    alone("Two threads", RATE, ManyThreads.class, link, "DEVICES"),
                    apart,
                    atLeast(0.85));
        }
        Figure one = alone("One thread", RATE, ManyThreads.class, "shm", "ALONE");
        add(
                "Two threads, one pair, shm",
                alone("Two threads", RATE, ManyThreads.class, "shm", "QUEUES"),
                one,
                atLeast(0.7));
    }

    private void addSharedMemory() {
        String title = "shm, 64 B SEND, one way";
        add(title, shmLatency, ucx(false, TIME, 64, 1_000_000), atMost(0.8));
        add(title, shmLatency, bothEnds("Aeron", TIME, AeronEnd.class, "latency"), atMost(1));
        add(title, shmLatency, bothEnds("A cache line", TIME, CacheLine.class, "latency"), NONE);

        Figure ucx = ucx(false, RATE, 64, 10_000_000);
        Figure single = rate("send_bw --size 64");
        Figure batched = rate("send_bw --size 64 --batch 32");
        Figure aeron = bothEnds("Aeron", RATE, AeronEnd.class, "rate");
        add("shm, 64 B SENDs, singly", single, ucx, atLeast(1.5));
        add("shm, 64 B SENDs, singly", single, aeron, NONE);
        add("shm, 64 B SENDs, 32 a post", batched, ucx, atLeast(2));
        add("shm, 64 B SENDs, 32 a post", batched, aeron, atLeast(1));
        add("shm, 64 B SENDs, 1,024 pairs", rate("send_bw --size 64 --qps 1024"), single, atLeast(0.5));
        Figure fairness = perf("send_bw --size 64 --qps 1024", "fairness", "");
        add("shm, 1,024 pairs, slowest over fastest", fairness, null, atLeast(0.9));

        Figure ucxBulk = ucx(false, BANDWIDTH, MEBIBYTE, 10_000);
        add("shm, 1 MiB WRITE", shmBandwidth, ucxBulk, atLeast(1));
        add("shm, 1 MiB READ", bandwidth("read_bw"), ucxBulk, atLeast(1));
        add("shm, 1 MiB WRITE", shmBandwidth, alone("Memory copy", BANDWIDTH, MemoryCopy.class), atLeast(0.8));
    }

    private void addUdp() {
        Figure latency = latency("send_lat --link udp");
        String title = "UDP, 64 B SEND, one way";
        add(title, latency, ucx(true, TIME, 64, 100_000), atMost(0.9));
        add(title, latency, bothEnds("Bare UDP", TIME, BareUdp.class, "latency"), atMost(1.2));
        add(title, latency, libfabric(TIME, 64, 50_000), NONE);

        Figure ucx = ucx(true, RATE, 64, 300_000);
        add("UDP, 64 B SENDs, singly", rate("send_bw --link udp --size 64"), ucx, NONE);
        add("UDP, 64 B SENDs, 32 a post", rate("send_bw --link udp --size 64 --batch 32"), ucx, atLeast(5));

        Figure bandwidth = bandwidth("write_bw --link udp");
        title = "UDP, 1 MiB WRITE";
        add(title, bandwidth, ucx(true, BANDWIDTH, MEBIBYTE, 4000), atLeast(0.9));
        add(title, bandwidth, bothEnds("Bare UDP, 60 KiB a call", BANDWIDTH, BareUdp.class, "bandwidth"), NONE);
        add(title, bandwidth, libfabric(BANDWIDTH, MEBIBYTE, 100), NONE);
        add("UDP, 1 MiB WRITE, 1% loss", bandwidth("write_bw --link udp --loss 0.01"), bandwidth, atLeast(0.25));
    }

    private void addBlocking() {
        addBesideTcp("round trip", TIME, Load.ROUND_TRIP + ",warm", Programs::bothEnds, atMost(0.25), atMost(1));
        addBesideTcp("16 clients", "k/s", Load.CROWD + ",warm", Programs::bothEnds, atLeast(1), atLeast(0.7));
        addBesideTcp("bulk", BANDWIDTH, Load.BULK + ",warm", Programs::bothEnds, atLeast(2), atLeast(0.7));
        String roundTrip = Load.ROUND_TRIP + ",warm";
        addBesideTcp("round trip on one core", TIME, roundTrip, Programs::bothEndsOnOneCore, atMost(1.5), atMost(1.5));
        addBesideTcp(
                "round trip beside two busy processes",
                TIME,
                roundTrip,
                Programs::bothEndsBesideBusyOnes,
                atMost(1.5),
                atMost(1.5));
        addBesideTcp(
                "round trip in a fresh process",
                TIME,
                Load.ROUND_TRIP + ",fresh",
                Programs::bothEnds,
                atMost(0.25),
                atMost(1));
    }

    private void addBesideTcp(
            String title,
            String unit,
            String test,
            ToDoubleBiFunction<Class<?>, String> run,
            Row.Goal onShm,
            Row.Goal onUdp) {
        Function<String, Figure> on = way -> new Figure(
                way.toUpperCase(Locale.ROOT), unit, () -> run.applyAsDouble(BlockingEnd.class, way + "," + test));
        Figure tcp = on.apply("tcp");
        add("Blocking, shm, " + title, on.apply("shm"), tcp, onShm);
        add("Blocking, UDP, " + title, on.apply("udp"), tcp, onUdp);
    }

    private void addUnchanged() {
        addUnchanged("Netty's echo, round trip", TIME, way -> 1e6 / way.nettyRoundTripsPerSecond(1), atMost(0.33));
        addUnchanged("Netty's echo, 64 connections", "k/s", way -> way.nettyRoundTripsPerSecond(64) / 1e3, NONE);
        addUnchanged("gRPC's unary calls", "k/s", way -> way.grpcCallsPerSecond() / 1e3, atLeast(1.5));
        addUnchanged("a connection for one byte", TIME, way -> 1e6 / way.connectionsPerSecond(), NONE);
        Figure killed =
                addUnchanged("noticing a killed peer", "ms", way -> way.millisecondsToNoticeAKill("channel"), NONE);
        var bySocket = new Figure(
                "TCP from the same process", "ms", () -> new Unchanged(true).millisecondsToNoticeAKill("socket"));
        add("Unchanged, noticing a killed peer", killed, bySocket, NONE);
        addUnchanged(
                "Kafka's producer, fresh", "k/s", way -> way.kafkaRecordsPerSecond(0, 500_000) / 1e3, atLeast(0.95));
        addUnchanged(
                "Kafka's producer, warm",
                "k/s",
                way -> way.kafkaRecordsPerSecond(1_500_000, 1_500_000) / 1e3,
                atLeast(0.95));
        addUnchanged("Spark's shuffle, fresh", "MB/s", way -> way.sparkMegabytesPerSecond(0, 1), atLeast(0.95));
        addUnchanged("Spark's shuffle, warm", "MB/s", way -> way.sparkMegabytesPerSecond(7, 5), atLeast(0.95));
    }

    private Figure addUnchanged(String title, String unit, ToDoubleFunction<Unchanged> run, Row.Goal goal) {
        var own = new Figure("`hotverbs run`", unit, () -> run.applyAsDouble(new Unchanged(true)));
        add("Unchanged, " + title, own, new Figure("TCP", unit, () -> run.applyAsDouble(new Unchanged(false))), goal);
        return own;
    }

    private void addCosts() {
        Figure hundred = rate("send_bw --size 64 --swaps 100");
        add("Swaps: SENDs after 100", hundred, rate("send_bw --size 64 --swaps 3"), atLeast(0.95));
        add("Swaps: SENDs after 100", hundred, rate("send_bw --size 64 --swaps 0"), atLeast(0.88));
        add("Swaps: a call's cost over a locked direct one", alone("JMH", "ns", GateCost.class), null, atMost(10));
        Figure idle = alone("Idle pairs", "B", IdleQueuePairs.class);
        add("Heap of an idle pair, with its smallest rings", idle, null, atMost(4096));
        Figure allocated = new Figure("Allocation", "B", Rows::mostAllocated);
        add("Heap for each SEND, the most of any model and link", allocated, null, atMost(0.01));
    }

    private static double mostAllocated() {
        return Stream.of(
                        "sim --link local",
                        "sim",
                        "sim --link udp",
                        "hip08 --link local",
                        "hip08",
                        "hip08 --link udp",
                        "hfi1 --link local",
                        "hfi1")
                .mapToDouble(card -> read("send_bw --size 64 --seconds 1 --model " + card, "allocated_bytes_per_op"))
                .max()
                .orElseThrow();
    }

    private void addModels() {
        for (String model : List.of("hip08", "hfi1")) {
            String title = "The " + model + " model, ";
            add(title + "64 B SEND, one way", latency("send_lat --model " + model), shmLatency, NONE);
            add(title + "1 MiB WRITE", bandwidth("write_bw --model " + model), shmBandwidth, NONE);
        }
    }

    private static Figure oneThread(String collector, String operation) {
        return new Figure(
                operation + " under " + collector,
                "ns",
                () -> Programs.withCollector(collector, OneThread.class, operation));
    }

    private static Figure latency(String arguments) {
        return perf(arguments, "latency_us_p50", TIME);
    }

    private static Figure rate(String arguments) {
        return perf(arguments, "mmsg_per_s", RATE);
    }

    private static Figure bandwidth(String arguments) {
        return perf(arguments, "gb_per_s", BANDWIDTH);
    }

    private static Figure perf(String arguments, String key, String unit) {
        return new Figure("`" + arguments + "`", unit, () -> read(arguments, key));
    }

    private static double read(String arguments, String key) {
        return Programs.hotverbs("verbs:perf " + arguments).get(key).getAsDouble();
    }

    private static Figure ucx(boolean onTcp, String unit, int bytes, int iterations) {
        String test = unit.equals(TIME) ? "tag_lat" : "tag_bw";
        return new Figure(
                onTcp ? "UCX on TCP" : "UCX", unit, () -> in(unit, Programs.ucx(onTcp, test, bytes, iterations)));
    }

    private static Figure libfabric(String unit, int bytes, int iterations) {
        return new Figure("libfabric on UDP", unit, () -> in(unit, Programs.libfabric(bytes, iterations)));
    }

    private static double in(String unit, Programs.Report report) {
        return unit.equals(TIME) ? report.latencyUs() : unit.equals(RATE) ? report.mmsgPerS() : report.gbPerS();
    }

    private static Figure alone(String name, String unit, Class<?> program, String... arguments) {
        return new Figure(name, unit, () -> Programs.alone(program, arguments));
    }

    private static Figure bothEnds(String name, String unit, Class<?> program, String test) {
        return new Figure(name, unit, () -> Programs.bothEnds(program, test));
    }
}
