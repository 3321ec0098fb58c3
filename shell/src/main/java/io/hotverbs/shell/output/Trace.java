package io.hotverbs.shell.output;

import io.hotverbs.verbs.admin.PacketInfo;
import io.hotverbs.verbs.internal.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code verbs:trace} saw.
 *
 * @param peers the name of each card that the packets name, by its address
 * @param truncated whether more packets passed than could be kept
 * @param failure why the command's own transfer failed, or null
 */
public record Trace(
        String device,
        Map<String, String> peers,
        List<PacketInfo> packets,
        boolean truncated,
        @Nullable String failure) implements View {

    private static final int WIDTH = 66;

    @Override
    public String toText() {
        if (packets.isEmpty()) {
            return PlainText.of("No packet passed " + device + "; --write SIZE makes some");
        }
        String others = peers.size() == 1 ? String.join("", peers.values()) : "peers";
        List<String> lines = new ArrayList<>(List.of(("%9s  %-" + WIDTH + "s %s").formatted("us", device, others)));
        List<List<PacketInfo>> runs = new ArrayList<>();
        for (PacketInfo packet : packets) {
            if (runs.isEmpty() || !continues(runs.getLast().getLast(), packet)) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(packet);
        }
        runs.forEach(run -> lines.add(arrow(run)));
        if (truncated) {
            lines.add("Only the first " + Units.count(packets.size()) + " packets are shown.");
        }
        return lines.stream().map(PlainText::of).collect(Collectors.joining("\n"));
    }

    private static boolean continues(PacketInfo last, PacketInfo next) {
        int sequence = last.psn().indexOf(':') + 1;
        return last.name().equals(next.name())
                && last.sent() == next.sent()
                && last.queuePair() == next.queuePair()
                && last.payloadBytes() > 0
                && last.detail().isEmpty()
                && !last.dropped()
                && !next.dropped()
                && next.psn()
                        .equals(last.psn().substring(0, sequence)
                                + (Long.parseLong(last.psn().substring(sequence)) + 1));
    }

    private String arrow(List<PacketInfo> run) {
        PacketInfo first = run.getFirst();
        String numbers = run.size() == 1
                ? first.psn()
                : first.psn() + " .. " + run.getLast().psn() + " (" + run.size() + ")";
        String label = " " + (first.name() + " " + numbers + " " + first.detail()).strip() + " ";
        String shaft = "--" + label + "-".repeat(Math.max(1, WIDTH - 3 - label.length()));
        String tip = first.dropped() ? "X" : first.sent() ? ">" : "<";
        String peer = peers.size() == 1 ? "" : " " + peers.get(first.peer().toString());
        return "%9s  |%s|%s%s"
                .formatted(
                        first.timeUs(), first.sent() ? shaft + tip : tip + shaft, peer, first.dropped() ? " lost" : "");
    }
}
