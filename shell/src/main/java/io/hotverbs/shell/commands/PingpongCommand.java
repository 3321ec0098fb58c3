package io.hotverbs.shell.commands;

import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.arguments.MeetingOptions;
import io.hotverbs.shell.arguments.SizeConverter;
import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PingResult;
import io.hotverbs.traffic.PingpongPlan;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:pingpong",
        description =
                "Is the server, or a client of HOST, for ibv_rc_pingpong or ibv_ud_pingpong. Both ends need the same options.",
        footer = "  verbs:pingpong --device net0 -n 100 192.0.2.11")
final class PingpongCommand extends VerbsCommand {

    @Parameters(arity = "0..1", paramLabel = "HOST", description = "The server.")
    @Nullable
    String host;

    @Option(
            names = {"-d", "--device", "--ib-dev"},
            required = true,
            paramLabel = "DEVICE",
            description = "A device on a network.")
    String device = "";

    @Option(names = "--ud", description = "Send datagrams, as ibv_ud_pingpong does.")
    boolean datagrams;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "Bytes per message (default: 4096; 1024 with --ud).")
    @Nullable
    Long size;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            description = "Round trips (default: ${DEFAULT-VALUE}).")
    int iterations = 1000;

    @Option(
            names = {"-r", "--rx-depth"},
            paramLabel = "N",
            description = "Receives to keep posted (default: ${DEFAULT-VALUE}).")
    int receiveDepth = 500;

    @Option(names = "--swaps", paramLabel = "N", description = "Swap the provider this often meanwhile.")
    int swaps;

    @Option(
            names = {"-c", "--chk"},
            description = "Have the server check the data.")
    boolean validates;

    @Option(names = "-l", paramLabel = "N", description = "The same as --sl.")
    void setServiceLevel(int level) {
        meeting.serviceLevel = level;
    }

    @Mixin
    MeetingOptions meeting = new MeetingOptions();

    @Override
    PingResult run(Services services) {
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
            long bytes = Objects.requireNonNullElse(size, datagrams ? 1024L : 4096L);
            var plan = new PingpongPlan(
                    datagrams,
                    Bounds.check("--size", bytes, 1L, PerfPlan.MAX_SIZE).intValue(),
                    Bounds.check("--iters", iterations, 1, Integer.MAX_VALUE - 1),
                    Bounds.check("--rx-depth", receiveDepth, 2, 16_384),
                    validates,
                    QueuePairAttributes.NONE
                            .with(QueuePairAttribute.PATH_MTU, Mtu.MTU_1024)
                            .with(meeting.path(lease.device())));
            return services.workloads()
                    .pingpong(meeting.meeting(lease.device(), host, Meeting.TOOLS_PORT, swaps, screen()::say), plan);
        }
    }
}
