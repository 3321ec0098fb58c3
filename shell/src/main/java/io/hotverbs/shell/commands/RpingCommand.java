package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.arguments.MeetingOptions;
import io.hotverbs.shell.arguments.SizeConverter;
import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.PingResult;
import io.hotverbs.traffic.RpingPlan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:rping",
        description = "Is the server, or a client of HOST, for rping. It connects through the connection manager.",
        footer = "  verbs:rping --device net0 -C 10 -V 192.0.2.11")
final class RpingCommand extends VerbsCommand {

    @Parameters(arity = "0..1", paramLabel = "HOST", description = "The server.")
    @Nullable
    String host;

    @Option(
            names = {"-d", "--device"},
            required = true,
            paramLabel = "DEVICE",
            description = "The device's name.")
    String device = "";

    @Option(names = "-c", description = "Be a client, of HOST or of the address after -a.")
    boolean isClient;

    @Option(names = "-s", description = "Be the server, as without a HOST.")
    boolean isServer;

    @Option(names = "-a", paramLabel = "HOST", description = "The server, as rping names it.")
    @Nullable
    String address;

    @Option(
            names = {"-C", "--count"},
            paramLabel = "N",
            description = "Pings that a client sends (default: no end).")
    long count = Long.MAX_VALUE;

    @Option(
            names = {"-S", "--size"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "Bytes per ping of a client (default: ${DEFAULT-VALUE}).")
    long size = 64;

    @Option(
            names = {"-V", "--validate"},
            description = "Compare what comes back.")
    boolean validates;

    @Option(
            names = {"-v", "--verbose"},
            description = "Show each ping's text.")
    boolean verbose;

    @Option(names = "--swaps", paramLabel = "N", description = "Swap the provider this often meanwhile.")
    int swaps;

    @Mixin
    MeetingOptions meeting = new MeetingOptions();

    @Override
    PingResult run(Services services) {
        String server = isServer || host != null ? host : address;
        if (server == null ? isClient : isServer) {
            throw CommandException.usage("a client needs a HOST, and a server has none");
        }
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
            var plan = new RpingPlan(
                    Bounds.check("--size", size, (long) RpingPlan.MIN_SIZE, (long) RpingPlan.MAX_SIZE)
                            .intValue(),
                    Bounds.check("--count", count, 1L, Long.MAX_VALUE),
                    validates,
                    meeting.path(lease.device()),
                    verbose ? text -> screen().say("ping data: " + text) : null);
            return services.workloads()
                    .rping(meeting.meeting(lease.device(), server, Meeting.RPING_PORT, swaps, screen()::say), plan);
        }
    }
}
