package io.hotverbs.shell.output;

import static io.hotverbs.verbs.SendFlags.NONE;

import io.hotverbs.conformance.Result;
import io.hotverbs.traffic.DemoResult;
import io.hotverbs.traffic.FailoverResult;
import io.hotverbs.traffic.FileResult;
import io.hotverbs.traffic.PauseResult;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PingResult;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.wire.pcap.Dissection;
import java.util.List;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Prints what the commands return. */
@Component
public final class ResultConverter implements Converter {
    private static final String NONE = "-";

    @Override
    public @Nullable Object convert(Class<?> desiredType, Object in) {
        return null;
    }

    @Override
    public @Nullable CharSequence format(Object target, int level, Converter escape) {
        if (level != INSPECT) {
            return null;
        }
        return switch (target) {
            case DeviceInfo device -> devices(List.of(device));
            case List<?> list
            when holds(list, DeviceInfo.class) ->
                devices(list.stream().map(DeviceInfo.class::cast).toList());
            case List<?> list
            when holds(list, ProviderInfo.class) ->
                providers(list.stream().map(ProviderInfo.class::cast).toList());
            case Removal removal -> PlainText.of("Removed " + removal.removed());
            case SwapReport swap -> SwapText.of(swap);
            case MatchReport match -> SwapText.of(match);
            case List<?> list
            when holds(list, SwapRecord.class) ->
                SwapText.of(list.stream().map(SwapRecord.class::cast).toList());
            case Rescan rescan -> SwapText.of(rescan);
            case PauseResult pause -> SwapText.of(pause);
            case Dissection capture -> NetworkText.of(capture);
            case PingResult pings -> NetworkText.of(pings);
            case SoakResult soak -> soak(soak);
            case PerfResult perf -> perf(perf);
            case DemoResult demo -> demo(demo);
            case Conformance conformance -> conformance(conformance);
            case Counters counters -> counters(counters);
            case View view -> view.toText();
            case FileResult file -> file(file);
            case Notice notice -> PlainText.of(notice.device() + " " + notice.outcome());
            default -> null;
        };
    }

    private static boolean holds(List<?> list, Class<?> type) {
        return !list.isEmpty() && list.stream().allMatch(type::isInstance);
    }

    private static String devices(List<DeviceInfo> devices) {
        Table table = new Table().row("NAME", "MODEL", "FIRMWARE", "LINK", "ADDRESS", "PROVIDER", "STATE");
        for (DeviceInfo device : devices) {
            table.row(
                    device.name(),
                    device.model(),
                    device.firmware(),
                    device.link(),
                    device.gid().toString(),
                    SwapText.providerOf(device),
                    Units.word(device.state())
                            + (device.pinnedTo() == null ? "" : ", pinned")
                            + (device.reason() == null ? "" : ": " + device.reason()));
        }
        return table.toString();
    }

    private static String providers(List<ProviderInfo> providers) {
        Table table = new Table().row("NAME", "VERSION", "BUNDLE", "PCI IDS", "FIRMWARE", "DEVICES");
        for (ProviderInfo provider : providers) {
            table.row(
                    provider.name(),
                    provider.version(),
                    Long.toString(provider.bundleId()),
                    provider.extensionOf() == null
                            ? String.join(" ", provider.pciIds())
                            : "those of " + provider.extensionOf(),
                    provider.firmware(),
                    provider.devices().isEmpty() ? NONE : String.join(" ", provider.devices()));
        }
        return table.toString();
    }

    private static String soak(SoakResult soak) {
        Table table = new Table()
                .row(
                        "Messages",
                        Units.count(soak.messages()) + " (" + Units.bytes(soak.bytes()) + " in "
                                + Units.time(soak.seconds() * 1e6) + ")")
                .row("Lost", Units.count(soak.lost()))
                .row("Duplicated", Units.count(soak.duplicated()))
                .row("Reordered", Units.count(soak.reordered()))
                .row("Corrupt", Units.count(soak.corrupt()))
                .row("Swaps", Units.count(soak.swaps()))
                .row("Pause", soak.swaps() == 0 ? NONE : percentiles(soak.pauseUsP50(), soak.pauseUsP99()))
                .row("Loaders leaked", Units.count(soak.loadersLeaked()));
        if (soak.tidSegments() > 0) {
            table.row(
                    "TID RDMA",
                    Units.count(soak.tidSegments()) + " segments, " + recoveries(soak.tidResends(), soak.tidResyncs()));
        }
        return table.row("Seed", Long.toString(soak.seed()))
                .row("Result", soak.passed() ? "passed" : "FAILED")
                .toString();
    }

    private static String perf(PerfResult perf) {
        Table table = new Table()
                .row(
                        "Test",
                        perf.test() + ", " + Units.bytes(perf.size()) + ", " + perf.model() + " over " + perf.link())
                .row("Operations", Units.count(perf.operations()) + " in " + Units.time(perf.seconds() * 1e6));
        if (perf.latencyUsP50() != null && perf.latencyUsP99() != null) {
            table.row("Latency", percentiles(perf.latencyUsP50(), perf.latencyUsP99()));
        }
        if (perf.fairness() != null && perf.fairness() < 1) {
            table.row(
                    "Fairness",
                    "the slowest pair did " + Units.decimal(100 * perf.fairness(), 0) + "% of what the fastest did");
        }
        if (perf.tidSegments() + perf.bytesCopied() > 0) {
            table.row(
                    "Receiving",
                    Units.count(perf.tidSegments()) + " TID RDMA segments, " + Units.bytes(perf.bytesCopied())
                            + " copied by software");
        }
        return table.row("Bandwidth", Units.rate(perf.gbPerS()))
                .row("Message rate", Units.decimal(perf.mmsgPerS(), 3) + " M/s")
                .row("Allocated", Units.decimal(perf.allocatedBytesPerOp(), 3) + " B per operation")
                .toString();
    }

    private static String demo(DemoResult demo) {
        Table table = part(new Table(), demo);
        DemoResult second = demo.secondPart();
        if (second != null) {
            part(
                    table.row("")
                            .row(
                                    "Second part",
                                    "hfi1 with TID RDMA, " + recoveries(second.tidResends(), second.tidResyncs())),
                    second);
        }
        FailoverResult third = demo.thirdPart();
        if (third != null) {
            table.row("")
                    .row("Third part", "a byte channel, from " + third.from() + " to " + third.to() + " in mid-stream")
                    .row("Sent", Units.bytes(third.bytes()) + " in " + Units.time(third.seconds() * 1e6))
                    .row("Activations", third.consumerActivations() + " of each consumer")
                    .row("SHA-256 sent", third.sha256Sent())
                    .row("SHA-256 copy", third.sha256Received());
        }
        return table.row("Result", demo.passed() ? "passed: the copy is identical" : "FAILED")
                .toString();
    }

    private static Table part(Table table, DemoResult demo) {
        return table.row("Sent", Units.bytes(demo.bytes()) + " in " + Units.time(demo.seconds() * 1e6))
                .row(
                        "Throughput",
                        Units.rate(demo.gbPerS())
                                + (demo.paced() ? " (paced, so that the swaps fall inside the stream)" : ""))
                .row(
                        "Swaps",
                        demo.swaps() + (demo.swaps() == 0 ? "" : ", median pause " + Units.time(demo.pauseUsP50())))
                .row("Restarts", demo.consumerRestarts() + " of the consumers")
                .row("SHA-256 sent", demo.sha256Sent())
                .row("SHA-256 copy", demo.sha256Received());
    }

    private static String file(FileResult file) {
        return new Table()
                .row("File", file.file())
                .row(
                        "Size",
                        Units.bytes(file.bytes()) + " in " + Units.time(file.seconds() * 1e6) + ", "
                                + Units.rate(file.gbPerS()))
                .row("Peer", file.peer() + ", through " + file.device())
                .row("SHA-256", file.sha256() + ", the same on both sides")
                .toString();
    }

    private static String conformance(Conformance found) {
        Table table = new Table().row("RULE", "OUTCOME", "TITLE");
        for (Result result : found.rules()) {
            table.row(
                    Integer.toString(result.rule()),
                    Units.word(result.outcome()).replace('_', ' '),
                    result.title());
            if (result.reason() != null) {
                table.row("", "", "  " + result.reason());
            }
        }
        return table + "\n" + found.device() + ": " + found.passed() + " passed, " + found.failed() + " failed, "
                + found.skipped() + " skipped, " + found.unbreakable() + " unbreakable, " + found.notRun()
                + " not run, with " + Units.count(found.swaps()) + " swaps";
    }

    private static String counters(Counters counters) {
        Table table = new Table();
        counters.byName().forEach((name, count) -> table.row(name, Units.count(count)));
        return table.toString();
    }

    private static String recoveries(long resends, long resyncs) {
        return "resends: " + Units.count(resends) + ", RESYNCs: " + Units.count(resyncs);
    }

    private static String percentiles(double p50Us, double p99Us) {
        return "median " + Units.time(p50Us) + ", 99th percentile " + Units.time(p99Us);
    }
}
