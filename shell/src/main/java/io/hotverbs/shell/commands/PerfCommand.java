package io.hotverbs.shell.commands;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.arguments.MeetingOptions;
import io.hotverbs.shell.arguments.ModelOptions;
import io.hotverbs.shell.arguments.PerftestOptions;
import io.hotverbs.shell.arguments.ProbabilityConverter;
import io.hotverbs.shell.arguments.SizeConverter;
import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.PerftestPlan;
import io.hotverbs.verbs.Device;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:perf",
        description =
                "Measures latency or bandwidth between two new cards. Over shm or udp, the other is in a second process. With --device, it is one end of a perftest program such as ib_write_bw.",
        footer = "  verbs:perf write_bw --link shm --size 1MiB --seconds 5")
final class PerfCommand extends VerbsCommand {

    @Parameters(index = "0", paramLabel = "TEST", description = "One of ${COMPLETION-CANDIDATES}.")
    PerfTest test = PerfTest.SEND_LAT;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "HOST",
            description = "With --device: the server. Without it, this is the server.")
    @Nullable
    String host;

    @Option(
            names = {"-d", "--device", "--ib-dev"},
            paramLabel = "DEVICE",
            description = "Use this device, with the other end on any host.")
    @Nullable
    String device;

    @Option(names = "--model", paramLabel = "MODEL", description = "The kind of card (default: ${DEFAULT-VALUE}).")
    String model = "sim";

    @Mixin
    ModelOptions options = new ModelOptions();

    @Option(names = "--link", paramLabel = "LINK", description = "local, shm or udp (default: ${DEFAULT-VALUE}).")
    String link = "shm";

    @Option(
            names = {"-s", "--size"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description =
                    "Bytes per message (default: 64 for latency, 1MiB for bandwidth, 8 for atomics; with --device, 2, 64k and 8).")
    @Nullable
    Long size;

    @Option(
            names = {"-D", "--seconds"},
            paramLabel = "N",
            description = "How long to measure (default: 2; with --device, see --iters).")
    @Nullable
    Double seconds;

    @Option(
            names = "--loss",
            paramLabel = "P",
            converter = ProbabilityConverter.class,
            description = "The probability that a packet is lost, in each direction.")
    double loss;

    @Option(
            names = "--batch",
            paramLabel = "N",
            description = "Requests in one post, in a bandwidth test (default: 1).")
    int batch = 1;

    @Option(names = "--swaps", paramLabel = "N", description = "Swap both providers this often before measuring.")
    int swaps;

    @Option(names = "-S", paramLabel = "N", description = "The same as --sl.")
    void setServiceLevel(int level) {
        meeting.serviceLevel = level;
    }

    @Mixin
    MeetingOptions meeting = new MeetingOptions();

    @Mixin
    PerftestOptions perftest = new PerftestOptions();

    @Override
    PerfResult run(Services services) {
        long usual = device == null ? test.defaultSize() : PerftestOptions.defaultSize(test);
        long bytes = Bounds.check("--size", requireNonNullElse(size, usual), 1L, PerfPlan.MAX_SIZE);
        if (test.isAtomic() && bytes != Long.BYTES) {
            throw CommandException.usage("--size must be " + Long.BYTES + " for " + test + ", not " + bytes);
        }
        if (device != null) {
            refuse(FOR_NEW_CARDS, "--model", "--link", "options", "--batch", "--swaps", "--loss");
            try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
                Device card = lease.device();
                Duration duration = seconds == null ? null : Bounds.seconds("--seconds", seconds);
                PerftestPlan plan = perftest.plan(test, bytes, duration, card, meeting.path(card));
                return services.workloads()
                        .perftest(meeting.meeting(card, host, Meeting.TOOLS_PORT, 0, screen()::say), plan);
            }
        }
        refuse("needs --device", "meeting", "-n", "-t", "-r", "-o", "-A", "-F", "-S");
        if (loss == 1) {
            throw CommandException.usage("--loss must be below 1, or nothing arrives to be measured");
        }
        Map<String, String> settings = new HashMap<>(options.settings());
        settings.put("loss", Double.toString(loss));
        var load = new PerfPlan.Load(
                perftest.queuePairs(test),
                PerftestOptions.forBandwidth(test, "--batch", batch, PerfPlan.Load.MAX_BATCH),
                Bounds.check("--swaps", swaps, 0, 10_000));
        if (host != null) {
            throw CommandException.usage("the HOST '" + host + "' needs --device");
        }
        Duration duration = Bounds.seconds("--seconds", requireNonNullElse(seconds, 2.0));
        return withCardSettings(
                () -> services.workloads().perf(new PerfPlan(test, model, settings, link, bytes, duration, load)));
    }
}
