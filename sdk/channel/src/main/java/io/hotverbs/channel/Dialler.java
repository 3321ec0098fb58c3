package io.hotverbs.channel;

import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a client's connections: the first, and each that takes the place of one that has failed. */
final class Dialler implements ResumableStream.Side {
    /** Short enough that a few dead paths leave time for one that works. */
    private static final Duration TIME_TO_RESUME = Duration.ofSeconds(2);

    private static final long FIRST_BACK_OFF_MS = 10;
    private static final long LONGEST_BACK_OFF_MS = 500;

    // InfiniBand's reasons for a rejection.
    private static final int TOO_MANY_HALF_OPEN = 3;
    private static final int BY_APPLICATION = 28;

    /** Why a path has failed. */
    private record Failure(String reason, Kind kind) {
        enum Kind {
            MAY_PASS,
            /** The server may have room in a moment, or the device a provider. */
            BUSY,
            /** This path will never work. */
            DEAD_END,
            /** The server has refused without a reason, as release 0.1.0 does. */
            UNEXPLAINED,
            UNKNOWN_STREAM
        }
    }

    private final List<Device> devices;
    private final List<Gid> server;
    private final int port;
    private final ChannelOptions options;

    /** The one device, which is held so that its {@link Presence} outlasts a broken connection. */
    private volatile @Nullable SharedDevice home;

    private volatile boolean isResuming;

    private Dialler(List<Device> devices, List<Gid> server, int port, ChannelOptions options) {
        this.devices = List.copyOf(devices);
        this.server = List.copyOf(server);
        this.port = port;
        this.options = options;
    }

    static VerbsChannel connect(List<Device> devices, List<Gid> server, int port, ChannelOptions options)
            throws IOException {
        if (devices.isEmpty() || server.isEmpty()) {
            throw new IllegalArgumentException("a channel needs a device and an address");
        }
        return new Dialler(devices, server, port, options).connect(Greeting.LATEST_VERSION);
    }

    private VerbsChannel connect(int version) throws IOException {
        ResumableStream stream = newStream(version);
        List<Failure> failures = List.of(new Failure("it has failed", Failure.Kind.MAY_PASS));
        try {
            failures = tryEachPath(stream, options::connectTimeout);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new ClosedByInterruptException();
        } finally {
            if (!failures.isEmpty()) {
                stream.finish("it could not connect");
            }
        }
        if (failures.isEmpty()) {
            return new StreamChannel(stream, ClientPorts.portOf(stream.bytes.id), port);
        }
        if (version > Greeting.FIRST_VERSION && has(failures, Failure.Kind.UNEXPLAINED)) {
            return connect(Greeting.FIRST_VERSION);
        }
        throw new ConnectException(describe(failures));
    }

    private ResumableStream newStream(int version) throws ConnectException {
        UUID id = ClientPorts.newId();
        try {
            return new ResumableStream(new ByteStream(id, version, options.bufferBytes()), this, options.patience());
        } catch (VerbsException noMemory) {
            ClientPorts.release(id);
            throw new ConnectException(noMemory.reason());
        }
    }

    @Override
    public void reconnect(ResumableStream stream) throws IOException, InterruptedException {
        isResuming = true;
        List<Failure> failures = tryEachPath(
                stream,
                () -> Collections.min(
                        List.of(TIME_TO_RESUME, stream.patienceLeft().plusMillis(1))));
        if (has(failures, Failure.Kind.UNKNOWN_STREAM)
                || has(failures, Failure.Kind.UNEXPLAINED)
                || (!failures.isEmpty() && failures.stream().allMatch(each -> each.kind == Failure.Kind.DEAD_END))) {
            throw new IOException(describe(failures));
        }
    }

    @Override
    public void onEnd(ResumableStream stream) {
        ClientPorts.release(stream.bytes.id);
        SharedDevice held = home;
        home = null;
        if (held != null) {
            held.release();
        }
    }

    private static boolean has(List<Failure> failures, Failure.Kind kind) {
        return failures.stream().anyMatch(failure -> failure.kind == kind);
    }

    private static String describe(List<Failure> failures) {
        return failures.stream().map(Failure::reason).distinct().collect(Collectors.joining("; "));
    }

    /** Tries each device with each address, starting with those of the same index. Returns the failures, or nothing once a path works. */
    private List<Failure> tryEachPath(ResumableStream stream, Supplier<Duration> timeout) throws InterruptedException {
        List<Failure> failures = new ArrayList<>();
        for (int shift = 0; shift < server.size(); shift++) {
            for (int place = 0; place < devices.size(); place++) {
                Failure failure =
                        tryPath(stream, devices.get(place), server.get((place + shift) % server.size()), timeout.get());
                if (failure == null) {
                    return List.of();
                }
                failures.add(failure);
                if (failure.kind == Failure.Kind.UNKNOWN_STREAM || failure.kind == Failure.Kind.UNEXPLAINED) {
                    return failures;
                }
            }
        }
        return failures;
    }

    /** Dials a busy server again and again until the timeout, as TCP does. */
    private @Nullable Failure tryPath(ResumableStream stream, Device device, Gid address, Duration timeout)
            throws InterruptedException {
        long startNs = System.nanoTime();
        Failure failure = dial(stream, device, address, timeout);
        for (long backOffMs = FIRST_BACK_OFF_MS; true; backOffMs = Math.min(2 * backOffMs, LONGEST_BACK_OFF_MS)) {
            long leftMs = timeout.minusNanos(System.nanoTime() - startNs).toMillis();
            if (failure == null || failure.kind != Failure.Kind.BUSY || leftMs <= 0) {
                return failure;
            }
            long pauseMs = Math.min(leftMs, ThreadLocalRandom.current().nextLong(backOffMs / 2, backOffMs));
            Thread.sleep(pauseMs);
            // The last attempt needs some time too. A server that has just answered will hardly use it up.
            failure = dial(stream, device, address, Duration.ofMillis(Math.max(leftMs - pauseMs, LONGEST_BACK_OFF_MS)));
        }
    }

    private @Nullable Failure dial(ResumableStream stream, Device device, Gid address, Duration timeout)
            throws InterruptedException {
        if (device.state() == DeviceState.PARKED) {
            // Its control verbs would wait without a limit.
            return new Failure(device.name() + " is parked", Failure.Kind.BUSY);
        }
        SharedDevice shared = null;
        Carrier carrier = null;
        boolean isAttached = false;
        try {
            shared = SharedDevice.acquire(device);
            if (isResuming && shared.presence.isDeserted(address)) {
                return new Failure("no card has the address " + address + " any more", Failure.Kind.DEAD_END);
            }
            int presencePort = devices.size() == 1 ? showPresence(shared, stream) : 0;
            carrier = shared.newCarrier(stream);
            var terms =
                    options.terms(stream.greet(carrier, presencePort).toBytes()).withTimeout(timeout);
            Connection cmId = shared.context.dial(carrier.connection.pair, address, port, terms);
            stream.own(carrier, cmId);
            Greeting answer = Greeting.in(cmId.awaitEstablished().privateData())
                    .filter(greeting -> greeting.version() == stream.bytes.version)
                    .orElseThrow(() -> new VerbsException(
                            Errno.EINVAL, "what listens on port " + port + " of " + address + " is no VerbsServer"));
            stream.attach(carrier, answer, true);
            isAttached = true;
            return null;
        } catch (VerbsException refusal) {
            return explain(refusal, device, carrier == null ? null : carrier.cmId);
        } finally {
            if (carrier != null && !isAttached) {
                stream.onBroken(carrier, "it could not connect");
            }
            if (shared != null) {
                shared.release();
            }
        }
    }

    private int showPresence(SharedDevice shared, ResumableStream stream) {
        synchronized (stream) {
            if (home == null && stream.end() == null) {
                home = shared.retain();
            }
        }
        return shared.presence.port();
    }

    private Failure explain(VerbsException refusal, Device device, @Nullable Connection cmId) {
        int rejectReason = cmId == null ? 0 : cmId.rejectReason();
        if (cmId != null && rejectReason == BY_APPLICATION) {
            Refusal given = Refusal.in(cmId.privateData());
            return new Failure(
                    "cannot connect to " + cmId.peer() + " port " + port + ": " + given.reason,
                    switch (given) {
                        case UNEXPLAINED -> Failure.Kind.UNEXPLAINED;
                        case UNKNOWN_STREAM -> Failure.Kind.UNKNOWN_STREAM;
                        case BACKLOG_FULL -> Failure.Kind.BUSY;
                        case CLOSED, BAD_GREETING -> Failure.Kind.DEAD_END;
                        case NO_RESOURCES -> Failure.Kind.MAY_PASS;
                    });
        }
        boolean isDeadEnd = refusal.errno() == Errno.ENODEV || SharedDevice.showsAbsence(refusal, device);
        return new Failure(
                refusal.reason(),
                rejectReason == TOO_MANY_HALF_OPEN
                        ? Failure.Kind.BUSY
                        : isDeadEnd ? Failure.Kind.DEAD_END : Failure.Kind.MAY_PASS);
    }
}
