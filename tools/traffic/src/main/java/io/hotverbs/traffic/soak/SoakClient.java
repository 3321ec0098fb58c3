package io.hotverbs.traffic.soak;

import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.remote.CmConnections;
import io.hotverbs.traffic.remote.CompletionCounter;
import io.hotverbs.traffic.remote.Swapper;
import io.hotverbs.traffic.rig.Pauses;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Keeps checked traffic flowing to a {@link SoakServer} on any host. */
public final class SoakClient {

    private static final int PATTERN_STARTS = 4096;

    /** What all connections have found. */
    static final class Findings {
        long messages;
        long bytes;
        long lost;
        long duplicated;
        long reordered;
        long corrupt;

        void compare(long number, long expected) {
            lost += number > expected ? 1 : 0;
            duplicated += number < expected ? 1 : 0;
        }
    }

    private final Meeting meeting;
    private final CompletionQueue completions;
    private final Findings findings = new Findings();
    private final Map<Integer, SoakLine> lines = new HashMap<>();

    private SoakClient(Context context, Meeting meeting, SoakProtocol protocol, QueuePairAttributes path, long seed) {
        this.meeting = meeting;
        completions = protocol.createCompletionQueue(context);
        ProtectionDomain domain = context.createProtectionDomain();
        var random = new SplittableRandom(seed);
        byte[] noise = new byte[protocol.size() + PATTERN_STARTS];
        random.nextBytes(noise);
        MemoryRegion pattern = domain.allocate(noise.length);
        pattern.memory().copyFrom(MemorySegment.ofArray(noise));
        for (int i = 0; i < protocol.queuePairs(); i++) {
            QueuePair pair = protocol.createPair(domain, completions);
            ByteBuffer offer = ByteBuffer.wrap(CmConnections.dial(
                            context,
                            pair,
                            meeting,
                            CmConnections.optionsFor(path).withPrivateData(protocol.toPrivateData()))
                    .privateData());
            var remote = new RemoteRegion(offer.getLong(), protocol.bytesPerPair(), offer.getInt());
            lines.put(
                    pair.number(),
                    new SoakLine(
                            pair,
                            protocol,
                            pattern,
                            domain.allocate(protocol.bytesPerPair(), Access.LOCAL_WRITE),
                            remote,
                            random.split(),
                            findings));
        }
    }

    /** It goes on for {@code duration}, and until it has made its swaps. */
    public static SoakResult run(
            DeviceAdmin devices,
            Meeting meeting,
            int queuePairs,
            int size,
            Duration duration,
            QueuePairAttributes path,
            long seed) {
        var protocol = new SoakProtocol(queuePairs, size);
        protocol.requireFit();
        try (Context context = meeting.device().open()) {
            var client = new SoakClient(context, meeting, protocol, path, seed);
            meeting.notices().accept("Connected to " + meeting.server());
            try (var swapper = new Swapper(devices, meeting, 4L * meeting.swaps() * SoakProtocol.SLOTS * queuePairs)) {
                return CompletionCounter.blaming(
                        requireNonNull(meeting.server()), () -> client.soak(swapper, duration, seed));
            }
        }
    }

    private SoakResult soak(Swapper swapper, Duration duration, long seed) {
        var poller = new Poller(
                completions,
                meeting.patience(),
                completion ->
                        requireNonNull(lines.get(completion.queuePairNumber())).onCompletion(completion));
        long startNs = System.nanoTime();
        boolean wantsMore = true;
        while (wantsMore || !lines.values().stream().allMatch(SoakLine::isSettled)) {
            for (SoakLine line : lines.values()) {
                if (line.pump(wantsMore)) {
                    swapper.step();
                }
                poller.poll();
            }
            wantsMore &= !swapper.isDone() || System.nanoTime() - startNs < duration.toNanos();
        }
        Pauses pauses = swapper.finish();
        return new SoakResult(
                findings.messages,
                findings.bytes,
                findings.lost,
                findings.duplicated,
                findings.reordered,
                findings.corrupt,
                pauses.count(),
                pauses.microsecondsAt(50),
                pauses.microsecondsAt(99),
                0,
                0,
                0,
                0,
                seed,
                (System.nanoTime() - startNs) / 1e9);
    }
}
