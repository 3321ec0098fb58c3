package io.hotverbs.itest.simulation;

import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's run of the byte channel's protocol: a few streams between two hosts, until all have ended. */
final class ChannelRun {
    private static final int SWAP_SPACING = 8;

    private final Network network;
    private final Scale scale;
    private final Dice dice;
    private final Clockwork clockwork;
    private final Agenda agenda;
    private final List<ChannelHost> hosts;
    private final List<SimulatedStream> streams;
    private final Mischief mischief;
    private final int pollPercentage;

    ChannelRun(Model model, Scale scale, Network network, Dice dice, Coverage coverage) {
        this.network = network;
        this.scale = scale;
        this.dice = dice;
        clockwork = new Clockwork(network, scale, this);
        agenda = new Agenda(network);
        Provider provider = model.provider();
        int streamCount = dice.between(2, 4);
        int seats = streamCount + dice.oneOf(0, 1, 4);
        hosts = Stream.of("client", "server")
                .map(host -> new ChannelHost(
                        host,
                        name -> {
                            var device = new SimulatedDevice(
                                    name, provider, model.identity(), scale, SWAP_SPACING, network, dice, coverage);
                            clockwork.add(device);
                            return new ChannelHub(device, seats, agenda, dice, coverage);
                        },
                        dice))
                .toList();
        streams = IntStream.range(0, streamCount)
                .mapToObj(number ->
                        new SimulatedStream(number, hosts.getFirst(), hosts.getLast(), agenda, dice, coverage))
                .toList();
        mischief = new Mischief(streams, agenda, dice, coverage);
        pollPercentage = dice.oneOf(10, 70, 70, 100);
    }

    void play() {
        int usualPauseNs = dice.oneOf(10_000, 40_000, 150_000);
        int pauseNs = usualPauseNs;
        long lastProgressNs = 0;
        while (!streams.stream().allMatch(SimulatedStream::isDone) || !agenda.isEmpty()) {
            long before = progress();
            takeTurn();
            if (progress() > before) {
                lastProgressNs = network.nowNs();
                pauseNs = usualPauseNs;
            } else {
                pauseNs = Math.min(pauseNs + pauseNs / 4, Weather.TIMEOUT_NS / 2);
            }
            Mismatch.require(network.nowNs() - lastProgressNs < scale.patienceNs, this, "the streams stall");
            clockwork.run(dice.between(1, pauseNs));
        }
        // Stale packets are still on their way, and must find no freed ring.
        clockwork.settle();
        streams.forEach(SimulatedStream::judgeEnd);
        hosts.forEach(host -> host.hubs.forEach(ChannelHub::judgeEnd));
    }

    private void takeTurn() {
        agenda.runWhatIsDue();
        streams.forEach(SimulatedStream::takeTurn);
        mischief.takeTurn();
        for (ChannelHost host : hosts) {
            for (ChannelHub hub : host.hubs) {
                if (dice.percent(pollPercentage)) {
                    hub.poll();
                }
            }
        }
    }

    private long progress() {
        return streams.stream().mapToLong(SimulatedStream::progress).sum();
    }

    @Override
    public String toString() {
        return streams.stream().filter(stream -> !stream.isDone()).toList().toString();
    }
}
