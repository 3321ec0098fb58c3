package io.hotverbs.channel;

import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.VerbsException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes {@link VerbsChannel}s on one port of one or more devices. It is thread-safe. */
public final class VerbsServer implements Closeable {
    private static final int MOST_UNACCEPTED = 64;

    private record DeviceListener(Context context, Listener listener) {}

    private final List<DeviceListener> listeners = new ArrayList<>();
    private final Map<UUID, ResumableStream> streams = new HashMap<>();
    private final Deque<ResumableStream> unaccepted = new ArrayDeque<>();
    private int port;
    private int openListeners;
    private boolean closed;
    private String lastFailure = "";

    private VerbsServer(int port) {
        this.port = port;
    }

    /** Listens on one device. */
    public static VerbsServer listen(Device device, int port) throws IOException {
        return listen(List.of(device), port);
    }

    /**
     * Listens on all the devices. A channel that came through one can resume through any.
     *
     * @param port the devices' own port, or 0 for a free one
     * @throws BindException if one of them cannot listen there
     * @throws IllegalArgumentException if there is no device
     */
    public static VerbsServer listen(List<Device> devices, int port) throws IOException {
        if (devices.isEmpty()) {
            throw new IllegalArgumentException("a server needs a device");
        }
        var server = new VerbsServer(port);
        try {
            devices.forEach(server::listenOn);
        } catch (VerbsException refusal) {
            server.close();
            throw (BindException) new BindException(refusal.reason()).initCause(refusal);
        }
        server.listeners.forEach(
                each -> Thread.ofVirtual().name("hotverbs-channel-server").start(() -> server.attend(each)));
        return server;
    }

    private synchronized void listenOn(Device device) {
        Context context = device.open();
        try {
            listeners.add(new DeviceListener(context, context.listen(port)));
        } catch (VerbsException refusal) {
            context.close();
            throw refusal;
        }
        port = listeners.getLast().listener().port();
        openListeners++;
    }

    /** Returns the port, which is never 0. */
    public synchronized int port() {
        return port;
    }

    /**
     * Waits for the next channel. While 64 are waiting to be accepted, more are refused.
     *
     * @throws IOException if the server is closed, all its devices are lost or the thread is interrupted
     */
    public synchronized VerbsChannel accept() throws IOException {
        while (unaccepted.isEmpty()) {
            if (closed) {
                throw new ClosedChannelException();
            }
            requireListener();
            try {
                wait();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
        return unaccepted.remove();
    }

    private synchronized void requireListener() throws IOException {
        if (openListeners == 0) {
            throw new IOException(lastFailure);
        }
    }

    private void attend(DeviceListener on) {
        try {
            while (true) {
                on.listener().await(Duration.ofDays(1)).ifPresent(request -> answer(on.context(), request));
            }
        } catch (VerbsException | InterruptedException gone) {
            synchronized (this) {
                openListeners--;
                lastFailure = String.valueOf(gone.getMessage());
                notifyAll();
            }
        }
    }

    private void answer(Context context, ConnectionRequest request) {
        Optional<Greeting> greeting = Greeting.in(request.privateData());
        ResumableStream stream = greeting.map(this::streamFor).orElse(null);
        if (stream == null) {
            request.reject();
            return;
        }
        boolean connected = connect(stream, context, request, greeting.get());
        if (!greeting.get().resumes()) {
            // A server does not dial: it waits for its client to come back.
            if (connected) {
                stream.start(_ -> requireListener(), () -> forget(stream));
                offer(stream);
            } else {
                forget(stream);
            }
        }
    }

    private synchronized @Nullable ResumableStream streamFor(Greeting greeting) {
        if (greeting.resumes()) {
            return streams.get(greeting.stream());
        }
        if (closed || unaccepted.size() >= MOST_UNACCEPTED || streams.containsKey(greeting.stream())) {
            return null;
        }
        return streams.computeIfAbsent(greeting.stream(), ResumableStream::new);
    }

    private static boolean connect(
            ResumableStream stream, Context context, ConnectionRequest request, Greeting greeting) {
        RcConnection connection = null;
        try {
            connection = stream.newConnection(context, () -> {});
            connection.own(
                    request.accept(connection.pair, stream.greet(connection).asOptions()));
            stream.attach(connection, greeting);
            return true;
        } catch (VerbsException refusal) {
            request.reject();
            if (connection != null) {
                connection.close();
            }
            return false;
        }
    }

    private synchronized void offer(ResumableStream stream) {
        if (closed) {
            stream.finish("the server is closed");
        } else {
            unaccepted.add(stream);
            notifyAll();
        }
    }

    private synchronized void forget(ResumableStream stream) {
        streams.remove(stream.id);
        leaveIfDone();
    }

    /** Takes no new channels, and breaks off those that nobody has accepted. The others go on and can resume, so the port is free only when they have ended. */
    @Override
    public synchronized void close() {
        closed = true;
        while (!unaccepted.isEmpty()) {
            unaccepted.remove().finish("the server is closed");
        }
        leaveIfDone();
        notifyAll();
    }

    private void leaveIfDone() {
        if (closed && streams.isEmpty()) {
            listeners.forEach(each -> each.context().close());
        }
    }
}
