package io.hotverbs.shell.commands;

import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.arguments.SizeConverter;
import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.verbs.admin.DeviceInfo;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:traffic",
        description =
                "Runs verified traffic in the background, to swap under by hand. Without arguments, says how far it has come.",
        footer = "  verbs:traffic hns0; verbs:swap hns0 hip08:1; verbs:traffic --stop")
final class TrafficCommand extends VerbsCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "DEVICE", description = "One end.")
    @Nullable
    String device;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PEER",
            description = "The other (default: the first card that is like it, or itself).")
    @Nullable
    String peer;

    @Option(names = "--qps", paramLabel = "N", description = "Connections (default: ${DEFAULT-VALUE}).")
    int queuePairs = 4;

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            defaultValue = "64k",
            description = "The largest message (default: ${DEFAULT-VALUE}).")
    long size;

    @Option(names = "--stop", description = "End it, and show what its checks have found.")
    boolean stop;

    @Override
    Object run(Services services) {
        if (device == null) {
            refuse("needs a DEVICE", "--qps", "--size");
            return stop ? finish(services) : services.background().status();
        }
        refuse("takes no DEVICE", "--stop");
        DeviceInfo info = services.infoOf(device);
        String other = peer == null ? services.twinOf(device).orElse(device) : peer;
        services.requireReachable(device, other);
        int pairs = Bounds.check("--qps", queuePairs, 1, SoakPlan.MAX_QUEUE_PAIRS);
        long bytes = Bounds.check("--size", size, 1L, SoakPlan.MAX_SIZE);
        long seed = new SplittableRandom().nextInt(Integer.MAX_VALUE);
        var plan =
                new SoakPlan(info.model(), Map.of(), info.link(), pairs, false, bytes, 0, 0, 0, 0, Duration.ZERO, seed);
        services.background().start(services, device, other, plan);
        return services.background().status();
    }

    private SoakResult finish(Services services) {
        SoakResult soak = services.background().stop();
        fault = soak.passed() ? null : "the traffic failed its checks";
        return soak;
    }
}
