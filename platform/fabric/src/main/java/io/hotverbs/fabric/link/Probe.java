package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.PacketInfo;
import io.hotverbs.verbs.admin.Recording;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.pcap.Summary;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Looks at each packet of a link, to record it, to capture it or to lose a chosen one. While it has nothing to do it is off the link. */
public final class Probe {

    private static final class Drop {
        final String name;
        int left;

        Drop(String name, int left) {
            this.name = name;
            this.left = left;
        }
    }

    private final CardPort link;
    private final boolean omniPath;
    private final List<Drop> drops = new ArrayList<>();
    private final List<Tape> tapes = new ArrayList<>();
    private @Nullable Capture capture;

    public Probe(CardPort link, boolean omniPath) {
        this.link = link;
        this.omniPath = omniPath;
    }

    /** Loses one packet: number {@code occurrence} of those with this name, in either direction, from now on. */
    public synchronized void drop(String packet, int occurrence) {
        String typed = packet.strip().toUpperCase(Locale.ROOT);
        // A plain ACK could be either kind.
        String name = Summary.NAMES.contains(typed) || typed.equals("ACK") ? typed : "TID_" + typed;
        List<String> known = Summary.NAMES.stream()
                .filter(any -> omniPath || !(any.startsWith("TID_") || any.equals("OPFN")))
                .toList();
        if (!known.contains(name)) {
            throw new VerbsException(
                    EINVAL, "this card has no packet named '" + packet + "'; it has " + String.join(", ", known));
        }
        if (occurrence < 1) {
            throw new VerbsException(EINVAL, "packets are counted from 1, not from " + occurrence);
        }
        drops.add(new Drop(name, occurrence));
        attachIfBusy();
    }

    public synchronized void clearDrops() {
        drops.clear();
        attachIfBusy();
    }

    public synchronized Recording record() {
        var tape = new Tape();
        tapes.add(tape);
        attachIfBusy();
        return tape;
    }

    public synchronized void startCapture(Path file) {
        if (omniPath) {
            throw new VerbsException(
                    Errno.EOPNOTSUPP, "Omni-Path is not RoCE, and cannot be captured; trace it instead");
        }
        if (capture != null) {
            throw new VerbsException(Errno.EBUSY, "the card is being captured already, in " + capture.file);
        }
        capture = new Capture(file);
        attachIfBusy();
    }

    /** Returns how many packets were written, or nothing if there was no capture. */
    public synchronized OptionalLong stopCapture() {
        Capture ended = capture;
        capture = null;
        attachIfBusy();
        return ended == null ? OptionalLong.empty() : OptionalLong.of(ended.close());
    }

    private void attachIfBusy() {
        link.setProbe(drops.isEmpty() && tapes.isEmpty() && capture == null ? null : this);
    }

    synchronized boolean passes(
            boolean sent, Gid peer, @Nullable Envelope envelope, MemorySegment buffer, long at, int length) {
        Summary packet = omniPath ? Summary.ofOmniPath(buffer, at, length) : Summary.of(buffer, at, length);
        boolean dropped = drops.removeIf(drop -> drop.name.equals(packet.name()) && --drop.left == 0);
        if (capture != null && !dropped) {
            capture.add(
                    envelope != null
                            ? envelope
                            : capture.madeUp(sent ? link.address() : peer, sent ? peer : link.address()),
                    buffer,
                    at,
                    length);
        }
        for (Tape tape : tapes) {
            if (tape.packets.size() < Recording.MAX_PACKETS) {
                long nowNs = System.nanoTime();
                tape.startNs = tape.packets.isEmpty() ? nowNs : tape.startNs;
                tape.packets.add(new PacketInfo(
                        (nowNs - tape.startNs) / 1000,
                        sent,
                        peer,
                        packet.name(),
                        packet.queuePair(),
                        packet.psn(),
                        packet.detail(),
                        packet.payloadBytes(),
                        dropped));
            }
        }
        attachIfBusy();
        return !dropped;
    }

    PacketHandler before(PacketHandler handler, @Nullable Envelope envelope) {
        return new PacketHandler() {
            @Override
            public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
                if (passes(false, source, envelope, buffer, offset, length)) {
                    handler.onPacket(source, buffer, offset, length);
                }
            }

            @Override
            public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
                if (passes(false, source, envelope, buffer, offset, length)) {
                    handler.onMulticast(source, group, buffer, offset, length);
                }
            }

            @Override
            public void onRouteLost(Route route) {
                handler.onRouteLost(route);
            }
        };
    }

    private final class Tape implements Recording {

        long startNs;
        final List<PacketInfo> packets = new ArrayList<>();

        @Override
        public List<PacketInfo> packets() {
            synchronized (Probe.this) {
                return List.copyOf(packets);
            }
        }

        @Override
        public void close() {
            synchronized (Probe.this) {
                tapes.remove(this);
                attachIfBusy();
            }
        }
    }
}
