package io.hotverbs.metrics;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.core.monitor.Reading;
import io.hotverbs.core.monitor.SwapTotals;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.admin.SwapRecord.Cause;
import io.hotverbs.verbs.internal.ChannelCounts;
import io.hotverbs.verbs.internal.SettingsReader;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;

/** The metrics at one moment. A counter is there from the start, with 0, since Prometheus sees no increase in a series' first sample. */
final class Scrape {
    private static final String PREFIX = "hotverbs_";

    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
    private final InfoSnapshot.Builder infos =
            InfoSnapshot.builder().name(PREFIX + "device").help("The card and its provider.");
    private final HistogramSnapshot.Builder pauses = HistogramSnapshot.builder()
            .name(PREFIX + "swap_pause_seconds")
            .unit(Unit.SECONDS)
            .help("How long swaps have held up posts and polls.");

    Scrape(Monitor monitor, DeviceAdmin admin) {
        for (DeviceInfo info : monitor.devices()) {
            Labels device = Labels.of("device", info.name());
            addState(device, info);
            monitor.read(info.name()).ifPresent(reading -> {
                addTraffic(device, reading);
                addSwaps(device, reading);
            });
        }
        for (QuarantineInfo entry : admin.quarantine()) {
            gauge("quarantined", "1 for each version in quarantine.", Labels.of("provider", entry.provider()), 1);
        }
    }

    private void addState(Labels device, DeviceInfo info) {
        for (DeviceState state : DeviceState.values()) {
            gauge(
                    "device_state",
                    "1 for the state that the device is in.",
                    device.add("state", SettingsReader.nameOf(state)),
                    state == info.state() ? 1 : 0);
        }
        infos.dataPoint(new InfoDataPointSnapshot(device.add("model", info.model())
                .add("link", info.link())
                .add("firmware", info.firmware())
                .add("provider", requireNonNullElse(info.provider(), ""))
                .add("version", requireNonNullElse(info.providerVersion(), ""))
                .add("extension", requireNonNullElse(info.extension(), ""))
                .add("pinned_to", requireNonNullElse(info.pinnedTo(), ""))));
    }

    private void addTraffic(Labels device, Reading reading) {
        reading.counters()
                .forEach((counter, count) -> count(SettingsReader.nameOf(counter), helpOf(counter), device, count));
        gauge("queue_pairs", "Open queue pairs.", device, reading.queuePairs());
        ChannelCounts channels = reading.channels();
        gauge("channels", "Open byte channels, with those of sockets.", device, channels.open.get());
        count("channels_opened", "Byte channels that were opened.", device, channels.opened.get());
        count(
                "channels_resumed",
                "Connections that a byte channel has made in place of a broken one.",
                device,
                channels.resumed.get());
    }

    private static String helpOf(Counter counter) {
        return switch (counter) {
            case PACKETS_SENT -> "Packets put on the link, with ACKs and those sent again.";
            case BYTES_SENT -> "Payload bytes in the packets sent.";
            case PACKETS_RECEIVED -> "Packets that reached a queue pair, with duplicates.";
            case BYTES_RECEIVED -> "Payload bytes in the packets received.";
            case PACKETS_DROPPED -> "Packets that were malformed, for nobody, or could not be used.";
            case PACKETS_RESENT -> "Request packets that had been sent before.";
            case DUPLICATES_RECEIVED -> "Request packets that had arrived before.";
            case OUT_OF_SEQUENCE -> "Request packets that came ahead of their turn.";
            case TIMEOUTS -> "Waits for an answer that ran out.";
            case RNR_NAKS_RECEIVED -> "Answers that the peer had no receive posted.";
            case TID_SEGMENTS -> "TID RDMA segments that have arrived whole.";
            case TID_RESENDS -> "Times that a TID RDMA requester went back.";
            case TID_RESYNCS -> "RESYNC packets sent.";
            case HEADERS_HIDDEN -> "TID RDMA packets that the adapter placed without showing their headers.";
            case BYTES_COPIED -> "Payload bytes that an hfi1's driver copied out of eager buffers.";
            case CNPS_SENT -> "Congestion notifications sent, for packets that a switch had marked.";
            case CNPS_RECEIVED -> "Congestion notifications that came from the peer.";
        };
    }

    private void addSwaps(Labels device, Reading reading) {
        SwapTotals swaps = reading.swaps();
        for (Cause cause : EnumSet.complementOf(EnumSet.of(Cause.FAULT))) {
            Labels labels = device.add("cause", SettingsReader.nameOf(cause));
            count("swaps", "Swaps that were made.", labels, swaps.made().getOrDefault(cause, 0L));
            count(
                    "swap_failures",
                    "Swaps that were tried and failed.",
                    labels,
                    swaps.failed().getOrDefault(cause, 0L));
        }
        Map.of("operator", Cause.ROLLBACK, "recovery", Cause.RECOVERY)
                .forEach((by, cause) -> count(
                        "rollbacks",
                        "Swaps back from a provider.",
                        device.add("by", by),
                        swaps.made().getOrDefault(cause, 0L)));
        count(
                "provider_faults",
                "Exceptions, hangs and failed probations of a provider.",
                device,
                swaps.failed().getOrDefault(Cause.FAULT, 0L));
        gauge("on_probation", "1 while the provider is on probation.", device, reading.isOnProbation() ? 1 : 0);
        pauses.dataPoint(HistogramDataPointSnapshot.builder()
                .labels(device)
                .classicHistogramBuckets(ClassicHistogramBuckets.of(SwapTotals.PAUSE_BOUNDS_S, swaps.pauses()))
                .sum(swaps.pausedS())
                .build());
    }

    private void gauge(String name, String help, Labels labels, long value) {
        gauges.computeIfAbsent(
                        name, _ -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(labels)
                        .value((double) value)
                        .build());
    }

    private void count(String name, String help, Labels labels, long value) {
        counters.computeIfAbsent(
                        name, _ -> CounterSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(CounterDataPointSnapshot.builder()
                        .labels(labels)
                        .value((double) value)
                        .build());
    }

    MetricSnapshots snapshots() {
        MetricSnapshots.Builder all =
                MetricSnapshots.builder().metricSnapshot(infos.build()).metricSnapshot(pauses.build());
        gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
        return all.build();
    }
}
