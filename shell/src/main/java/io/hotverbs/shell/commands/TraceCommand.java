package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.arguments.SizeConverter;
import io.hotverbs.shell.output.Trace;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.PacketInfo;
import io.hotverbs.verbs.admin.Recording;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verbs:trace",
        description =
                "Draws the packets at a modelled card's port as a sequence diagram: those of one new transfer, or whatever passes for a time.",
        footer = "  verbs:trace hfi0 --write 1MiB")
final class TraceCommand extends DeviceCommand {

    private static final long MAX_SIZE = 64L << 20;

    /** At most one of these. */
    static final class Subject {
        @Option(
                names = "--write",
                paramLabel = "SIZE",
                converter = SizeConverter.class,
                description = "Trace a WRITE to the peer.")
        @Nullable
        Long write;

        @Option(
                names = "--read",
                paramLabel = "SIZE",
                converter = SizeConverter.class,
                description = "Trace a READ from the peer.")
        @Nullable
        Long read;

        @Option(
                names = "--send",
                paramLabel = "SIZE",
                converter = SizeConverter.class,
                description = "Trace a SEND to the peer.")
        @Nullable
        Long send;

        @Option(
                names = "--seconds",
                paramLabel = "N",
                description = "Watch what others send for this long (default: 1).")
        double seconds = 1;
    }

    @ArgGroup
    Subject subject = new Subject();

    @Option(
            names = "--peer",
            paramLabel = "DEVICE",
            description = "The other end of the transfer (default: the first card that is like this one).")
    @Nullable
    String peer;

    @Override
    Trace run(Services services) {
        List<DeviceInfo> devices = services.devices().devices();
        try (Recording recording = services.cards().record(device)) {
            if (subject.write != null) {
                fault = transfer(services, Transfer.Kind.WRITE, subject.write);
            } else if (subject.read != null) {
                fault = transfer(services, Transfer.Kind.READ, subject.read);
            } else if (subject.send != null) {
                fault = transfer(services, Transfer.Kind.SEND, subject.send);
            } else if (peer != null) {
                throw CommandException.usage("--peer needs a transfer: --write, --read or --send");
            } else {
                watch(Bounds.seconds("--seconds", subject.seconds));
            }
            Map<Gid, String> names =
                    devices.stream().collect(Collectors.toMap(DeviceInfo::gid, DeviceInfo::name, (one, _) -> one));
            List<PacketInfo> packets = recording.packets();
            Map<String, String> peers = new LinkedHashMap<>();
            packets.stream()
                    .map(PacketInfo::peer)
                    .distinct()
                    .forEach(gid -> peers.put(gid.toString(), names.getOrDefault(gid, gid.toString())));
            return new Trace(device, peers, packets, packets.size() == Recording.MAX_PACKETS, fault);
        }
    }

    private @Nullable String transfer(Services services, Transfer.Kind kind, long size) {
        Bounds.check("the size", size, 1L, MAX_SIZE);
        String other = peer != null
                ? peer
                : services.twinOf(device)
                        .orElseThrow(() ->
                                CommandException.failure("no other card is like " + device + "; name one with --peer"));
        services.requireReachable(device, other);
        try (DeviceLease near = DeviceLease.of(services.bundle(), device);
                DeviceLease far = DeviceLease.of(services.bundle(), other)) {
            return Transfer.run(near.device(), far.device(), kind, size).orElse(null);
        }
    }

    private static void watch(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw CommandException.failure("interrupted", interrupt);
        }
    }
}
