package io.hotverbs.shell.commands;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.output.LiveView;
import io.hotverbs.shell.output.Top;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:top",
        description =
                "Shows throughput as it changes, with the swaps marked, until Ctrl-C. While verbs:traffic runs, the graph reaches back to its start.",
        footer = "  verbs:traffic hns0; verbs:swap hns0 hip08:1; verbs:top hns0")
final class TopCommand extends VerbsCommand {
    private static final double SECONDS_UNWATCHED = 2;

    @Parameters(arity = "0..1", paramLabel = "DEVICE", description = "The device to graph (default: the busiest).")
    @Nullable
    String device;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "Stop after this long (default without a terminal: 2).")
    @Nullable
    Double seconds;

    @Override
    Top run(Services services) {
        if (device != null) {
            DeviceLease.of(services.bundle(), device).close();
        }
        var screen = screen();
        boolean live = screen.isTerminal() && !json;
        Instant end = live && seconds == null
                ? Instant.MAX
                : Instant.now().plus(Bounds.seconds("--seconds", requireNonNullElse(seconds, SECONDS_UNWATCHED)));
        services.meter().hold();
        try (var view = new LiveView(screen::print)) {
            try {
                while (Instant.now().isBefore(end)) {
                    if (live) {
                        view.draw(snapshot(services, screen), screen.lines());
                    }
                    services.meter().awaitSample();
                }
            } catch (InterruptedException _) {
                // That is how a live view ends.
            }
            return snapshot(services, screen);
        } finally {
            services.meter().release();
        }
    }

    private Top snapshot(Services services, Screen screen) {
        List<SwapRecord> history = services.devices().history();
        List<Top.Series> series = services.devices().devices().stream()
                .filter(info -> device == null || info.name().equals(device))
                .map(info -> seriesOf(info, services.meter().samplesOf(info.name()), history))
                .toList();
        return new Top(series, screen.columns());
    }

    private static Top.Series seriesOf(DeviceInfo info, List<Top.Sample> samples, List<SwapRecord> history) {
        Instant start =
                samples.isEmpty() ? Instant.MAX : samples.getFirst().time().minus(ThroughputSampler.INTERVAL);
        List<SwapRecord> swaps = ThroughputSampler.changesOf(info.name(), history)
                .filter(swap -> swap.time().isAfter(start))
                .toList();
        return Top.Series.of(info, samples, swaps);
    }
}
