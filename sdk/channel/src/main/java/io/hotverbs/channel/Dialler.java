package io.hotverbs.channel;

import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** Makes a client's connections: the first, and each that takes the place of one that has failed. */
final class Dialler {
    /** Short enough that a few dead paths leave time for one that works. */
    private static final Duration TIME_TO_RESUME = Duration.ofSeconds(2);

    private final List<Device> devices;
    private final List<Gid> server;
    private final int port;

    Dialler(List<Device> devices, List<Gid> server, int port) {
        if (devices.isEmpty() || server.isEmpty()) {
            throw new IllegalArgumentException("a channel needs a device and an address");
        }
        this.devices = List.copyOf(devices);
        this.server = List.copyOf(server);
        this.port = port;
    }

    VerbsChannel connect() throws IOException {
        var stream = new ResumableStream(UUID.randomUUID());
        try {
            List<VerbsException> refusals = tryEachPath(stream, ResumableStream.PATIENCE);
            if (!refusals.isEmpty()) {
                throw new ConnectException(
                        refusals.stream().map(VerbsException::reason).distinct().collect(Collectors.joining("; ")));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new ClosedByInterruptException();
        }
        stream.start(this::resume, () -> {});
        return stream;
    }

    private void resume(ResumableStream stream) throws IOException, InterruptedException {
        List<VerbsException> refusals = tryEachPath(stream, TIME_TO_RESUME);
        if (!refusals.isEmpty() && refusals.stream().allMatch(refusal -> refusal.errno() == Errno.ENODEV)) {
            throw new IOException(refusals.getLast().reason());
        }
    }

    /** Tries each device with each address, starting with those of the same index. Returns the failures, or nothing once a path works. */
    private List<VerbsException> tryEachPath(ResumableStream stream, Duration timeout) throws InterruptedException {
        List<VerbsException> refusals = new ArrayList<>();
        for (int shift = 0; shift < server.size(); shift++) {
            for (int place = 0; place < devices.size(); place++) {
                try {
                    dial(stream, devices.get(place), server.get((place + shift) % server.size()), timeout);
                    return List.of();
                } catch (VerbsException refusal) {
                    refusals.add(refusal);
                }
            }
        }
        return refusals;
    }

    private void dial(ResumableStream stream, Device device, Gid address, Duration timeout)
            throws InterruptedException {
        Context context = device.open();
        RcConnection connection = stream.newConnection(context, context::close);
        try {
            var options = stream.greet(connection).asOptions().withTimeout(timeout);
            Connection cmId = connection.own(context.dial(connection.pair, address, port, options));
            Greeting answer = Greeting.in(cmId.awaitEstablished().privateData())
                    .orElseThrow(() -> new VerbsException(
                            Errno.EINVAL, "what listens on port " + port + " of " + address + " is no VerbsServer"));
            stream.attach(connection, answer);
        } catch (VerbsException | InterruptedException failure) {
            connection.close();
            throw failure;
        }
    }
}
