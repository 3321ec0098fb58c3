package io.hotverbs.shell.output;

import io.hotverbs.traffic.PingResult;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.wire.pcap.DecodedPacket;
import io.hotverbs.wire.pcap.Dissection;
import java.util.Locale;

/** Prints captures and pings. */
final class NetworkText {

    private NetworkText() {}

    static String of(Dissection capture) {
        Table table = new Table().row("FRAME", "TIME", "FROM", "TO", "PACKET", "QP", "PSN", "BYTES", "");
        for (DecodedPacket packet : capture.packets()) {
            table.row(
                    packet.frame(),
                    String.format(Locale.ROOT, "%.6f", packet.timeUs() / 1e6),
                    packet.source(),
                    packet.destination(),
                    packet.name(),
                    packet.destQp(),
                    packet.psn(),
                    packet.payloadBytes(),
                    (packet.version() == 1 ? "RoCE v1 " : "")
                            + (packet.icrcValid() == null ? "(cut short) " : packet.icrcValid() ? "" : "BAD ICRC ")
                            + packet.detail());
        }
        return (capture.packets().isEmpty() ? "" : table + "\n")
                + Units.count(capture.rocePackets())
                + (capture.packets().stream().anyMatch(packet -> packet.version() == 1) ? " RoCE" : " RoCEv2")
                + " packets in " + Units.count(capture.frames())
                + " frames, "
                + Units.count(capture.badIcrc()) + " with a bad ICRC"
                + (capture.rocePackets() > capture.packets().size()
                        ? "; only the first " + Units.count(capture.packets().size()) + " are listed"
                        : "")
                + (capture.problem() == null
                        ? ""
                        : "\nNot all of the file could be read: " + PlainText.of(capture.problem()));
    }

    static String of(PingResult pings) {
        String times = Units.time(pings.seconds() * 1e6) + ", " + Units.time(pings.usPerIteration()) + " each";
        Table table = new Table()
                .row("Test", pings.tool() + " with " + pings.peer())
                .row("Iterations", Units.count(pings.iterations()) + " in " + times)
                .row("Moved", Units.bytes(pings.bytes()) + (pings.validated() ? ", validated" : ""));
        return (pings.swaps() == 0 ? table : table.row("Swaps", Units.count(pings.swaps()))).toString();
    }
}
