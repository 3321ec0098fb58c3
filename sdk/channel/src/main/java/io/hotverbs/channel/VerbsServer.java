package io.hotverbs.channel;

import static java.util.Objects.requireNonNull;

import io.hotverbs.channel.internal.Daemons;
import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Reasons;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes {@link VerbsChannel}s on one port of one or more devices. It is thread-safe. */
public final class VerbsServer implements Closeable {
    /** The most that a {@link Listener} allows. Clients that find them taken try again. */
    private static final int HALF_OPEN = 1024;

    private record DeviceListener(SharedDevice shared, Listener listener, Gid address) {}

    private final ChannelOptions options;
    private final List<DeviceListener> listeners = new ArrayList<>();
    private final Map<UUID, ResumableStream> streams = new HashMap<>();

    /** The backlog: the streams whose client has not been heard yet, and those that are ready. */
    private final Set<ResumableStream> unaccepted = new HashSet<>();

    private final Queue<ResumableStream> ready = new ArrayDeque<>();
    private volatile @Nullable Runnable readiness;
    private volatile int port;
    private int openListeners;
    private boolean closed;
    private boolean hasLeft;
    private String lastFailure = "";

    private VerbsServer(int port, ChannelOptions options) {
        this.port = port;
        this.options = requireNonNull(options, "options");
    }

    /** Listens on one device, with the default options. */
    public static VerbsServer listen(Device device, int port) throws IOException {
        return listen(device, port, ChannelOptions.DEFAULT);
    }

    /**
     * Listens on one device.
     *
     * @since 1.1
     */
    public static VerbsServer listen(Device device, int port, ChannelOptions options) throws IOException {
        return listen(List.of(device), port, options);
    }

    /** Listens as {@link #listen(List, int, ChannelOptions)} does, with the default options. */
    public static VerbsServer listen(List<Device> devices, int port) throws IOException {
        return listen(devices, port, ChannelOptions.DEFAULT);
    }

    /**
     * Listens on all the devices. A channel that came through one can resume through any.
     *
     * @param port the devices' own port, or 0 for a free one
     * @throws BindException if one of them cannot listen there
     * @throws IllegalArgumentException if there is no device
     * @since 1.1
     */
    public static VerbsServer listen(List<Device> devices, int port, ChannelOptions options) throws IOException {
        if (devices.isEmpty()) {
            throw new IllegalArgumentException("a server needs a device");
        }
        var server = new VerbsServer(port, options);
        try {
            devices.forEach(server::listenOn);
        } catch (VerbsException refusal) {
            server.close();
            throw (BindException) new BindException(refusal.reason()).initCause(refusal);
        }
        server.listeners.forEach(each -> Daemons.unstarted("hotverbs-channel-server", () -> server.attend(each))
                .start());
        return server;
    }

    private synchronized void listenOn(Device device) {
        SharedDevice shared = SharedDevice.acquire(device);
        try {
            listeners.add(new DeviceListener(shared, shared.context.listen(port, HALF_OPEN), device.gid()));
        } catch (VerbsException refusal) {
            shared.release();
            throw refusal;
        }
        port = listeners.getLast().listener().port();
        openListeners++;
    }

    /** Returns the port, which is never 0. */
    public int port() {
        return port;
    }

    /**
     * Returns the address of each device, with the port.
     *
     * @since 1.1
     */
    public List<InetSocketAddress> localAddresses() {
        return listeners.stream()
                .map(each -> new InetSocketAddress(each.address.toInetAddress(), port))
                .toList();
    }

    /**
     * Waits for the next channel.
     *
     * @throws IOException if the server is closed, all its devices are lost or the thread is interrupted
     */
    public VerbsChannel accept() throws IOException {
        return accept(Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    /**
     * Waits for the next channel, or returns nothing after {@code timeout}. With zero it does not wait.
     *
     * @throws IOException as {@link #accept()} does
     * @since 1.1
     */
    public synchronized Optional<VerbsChannel> accept(Duration timeout) throws IOException {
        long timeoutNs = TimeUnit.NANOSECONDS.convert(timeout);
        long startNs = System.nanoTime();
        for (boolean hasWaited = false; ready.isEmpty(); hasWaited = true) {
            if (closed) {
                throw hasWaited ? new AsynchronousCloseException() : new ClosedChannelException();
            }
            requireListener();
            long waitedNs = System.nanoTime() - startNs;
            if (waitedNs >= timeoutNs) {
                return Optional.empty();
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, timeoutNs - waitedNs);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
        ResumableStream stream = ready.remove();
        unaccepted.remove(stream);
        return Optional.of(new StreamChannel(stream, port, ClientPorts.portOf(stream.bytes.id)));
    }

    /**
     * Sets or removes the listener for an event loop. It runs whenever {@code accept} may no longer have to wait, and at once if that
     * is so. It must keep the rules of {@link VerbsChannel#onReady}.
     *
     * @since 1.1
     */
    public synchronized void onReady(@Nullable Runnable listener) {
        readiness = listener;
        if (!ready.isEmpty() || closed || openListeners == 0) {
            onChanged();
        }
    }

    private void onChanged() {
        notifyAll();
        Runnable listener = readiness;
        if (listener != null) {
            Listeners.run(listener);
        }
    }

    private synchronized void requireListener() throws IOException {
        if (openListeners == 0) {
            throw new IOException(lastFailure);
        }
    }

    private void attend(DeviceListener on) {
        while (true) {
            try {
                on.listener().await(Duration.ofDays(1)).ifPresent(request -> answer(on.shared(), request));
            } catch (OutOfMemoryError _) {
                // Even refusing has failed. That client times out, and the next may be luckier.
            } catch (RuntimeException | InterruptedException gone) {
                synchronized (this) {
                    openListeners--;
                    lastFailure = Reasons.of(gone);
                    onChanged();
                    return;
                }
            }
        }
    }

    private void answer(SharedDevice shared, ConnectionRequest request) {
        Greeting greeting = Greeting.in(request.privateData()).orElse(null);
        try {
            Refusal refusal = greeting == null ? Refusal.BAD_GREETING : admit(greeting);
            if (greeting != null && refusal == null) {
                connect(shared, request, greeting);
            } else {
                request.reject(requireNonNull(refusal).code());
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            request.reject(Refusal.NO_RESOURCES.code());
        }
    }

    /** Makes sure that the stream is known, or returns why not. */
    private synchronized @Nullable Refusal admit(Greeting greeting) {
        ResumableStream known = streams.get(greeting.stream());
        if (known != null) {
            // A client that has given up waiting for the answer greets as a new one again.
            return known.bytes.version == greeting.version() ? null : Refusal.BAD_GREETING;
        } else if (greeting.resumes()) {
            return Refusal.UNKNOWN_STREAM;
        } else if (closed) {
            return Refusal.CLOSED;
        } else if (unaccepted.size() >= options.backlog()) {
            return Refusal.BACKLOG_FULL;
        }
        var bytes = new ByteStream(greeting.stream(), greeting.version(), options.bufferBytes());
        var stream = new ResumableStream(bytes, new ServerSide(greeting.presencePort()), options.patience());
        streams.put(greeting.stream(), stream);
        unaccepted.add(stream);
        return null;
    }

    private void connect(SharedDevice shared, ConnectionRequest request, Greeting greeting) {
        ResumableStream stream;
        synchronized (this) {
            stream = streams.get(greeting.stream());
            if (stream == null) {
                request.reject(Refusal.UNKNOWN_STREAM.code());
                return;
            }
            var _ = shared.retain();
        }
        Carrier carrier = null;
        try {
            carrier = shared.newCarrier(stream);
            synchronized (stream) {
                byte[] answer = stream.greet(carrier, 0).toBytes();
                stream.own(
                        carrier,
                        request.accept(carrier.connection.pair, ConnectionOptions.DEFAULT.withPrivateData(answer)));
                stream.attach(carrier, greeting, false);
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (!greeting.resumes()) {
                stream.finish("it could not be connected");
            } else if (carrier != null) {
                stream.onBroken(carrier, "it could not be connected");
            }
            throw failure;
        } finally {
            shared.release();
        }
    }

    /** Takes no new channels, and breaks off those that nobody has accepted. The others go on and can resume, so the port is free only when they have ended. */
    @Override
    public void close() {
        List<ResumableStream> unwanted;
        synchronized (this) {
            closed = true;
            unwanted = List.copyOf(unaccepted);
            unaccepted.clear();
            ready.clear();
            onChanged();
        }
        unwanted.forEach(stream -> stream.finish("the server is closed"));
        leaveIfDone();
    }

    private synchronized void leaveIfDone() {
        if (closed && streams.isEmpty() && !hasLeft) {
            hasLeft = true;
            for (DeviceListener each : listeners) {
                each.listener().close();
                each.shared().release();
            }
        }
    }

    /** A stream's lock is taken before the server's, and never after it. */
    private final class ServerSide implements ResumableStream.Side {
        private final int presencePort;
        private boolean isEstablished;

        ServerSide(int presencePort) {
            this.presencePort = presencePort;
        }

        /** A server does not resume a stream: it waits for the client to come back. */
        @Override
        public void reconnect(ResumableStream stream) throws IOException, InterruptedException {
            requireListener();
            ResumableStream.Route route = stream.route();
            for (DeviceListener each : listeners) {
                if (presencePort != 0
                        && each.shared().device.equals(route.device())
                        && each.shared().presence.isGone(route.peer(), presencePort)) {
                    throw new IOException("the client has gone");
                }
            }
        }

        @Override
        public void onEstablished(ResumableStream stream) {
            synchronized (VerbsServer.this) {
                isEstablished = true;
                if (unaccepted.contains(stream)) {
                    ready.add(stream);
                    onChanged();
                }
            }
        }

        @Override
        public void onEnd(ResumableStream stream) {
            synchronized (VerbsServer.this) {
                streams.remove(stream.bytes.id);
                if (!isEstablished) {
                    unaccepted.remove(stream);
                }
                leaveIfDone();
            }
        }
    }
}
