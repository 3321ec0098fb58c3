package io.hotverbs.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.FrameChannel;
import io.hotverbs.console.protocol.Greeting;
import io.hotverbs.console.protocol.SocketFile;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the processes of this user attach, if the framework property {@code hotverbs.attach} is {@code true}. */
@Component(service = {})
public final class Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);
    private static final int MOST_CLIENTS = 32;

    private final BundleContext context;
    private final Set<Client> clients = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService keeper =
            Executors.newSingleThreadScheduledExecutor(Threads.named("hotverbs-attach-keeper"));
    private @Nullable SocketFile file;
    private @Nullable ServerSocketChannel socket;
    private boolean hasWarned;

    @Activate
    public Listener(BundleContext context) {
        this.context = context;
        if (Boolean.parseBoolean(context.getProperty("hotverbs.attach"))) {
            listenIfDeaf();
            var _ = keeper.scheduleWithFixedDelay(
                    this::listenIfDeaf, BETWEEN_LOOKS.toMillis(), BETWEEN_LOOKS.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** A cleaner may delete the socket, as systemd does when its user logs out. */
    private synchronized void listenIfDeaf() {
        if (keeper.isShutdown()
                || (file != null
                        && Files.exists(file.path())
                        && requireNonNull(socket).isOpen())) {
            return;
        }
        try {
            stopListening();
            listen();
            hasWarned = false;
        } catch (IOException | RuntimeException failure) {
            if (!hasWarned) {
                LOG.warn("Nobody can attach to this runtime: {}", PlainText.of(failure));
            }
            hasWarned = true;
        }
    }

    private void listen() throws IOException {
        SocketFile.sweep();
        String data = context.getProperty("hotverbs.data");
        SocketFile named = SocketFile.forThisProcess(data == null ? null : Files.createDirectories(Path.of(data)));
        ServerSocketChannel opened = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        socket = opened;
        opened.bind(UnixDomainSocketAddress.of(named.path()));
        file = named;
        named.path().toFile().deleteOnExit();
        Files.setPosixFilePermissions(named.path(), PosixFilePermissions.fromString("rw-------"));
        // The arguments are left out, since they may hold secrets.
        String program = System.getProperty("sun.java.command", "").split(" ", 2)[0];
        var greeting = new Greeting(
                program, data == null ? "" : Path.of(data).toAbsolutePath().toString());
        Threads.named("hotverbs-attach")
                .newThread(() -> acceptAll(opened, greeting))
                .start();
    }

    private void acceptAll(ServerSocketChannel listening, Greeting greeting) {
        try (listening) {
            while (true) {
                admit(new FrameChannel(listening.accept()), greeting);
            }
        } catch (IOException | OutOfMemoryError failure) {
            LOG.debug("The socket for attach is closed", failure);
        }
    }

    private synchronized void admit(FrameChannel channel, Greeting greeting) {
        try {
            if (!channel.peer().equals(SocketFile.self())) {
                refuse(channel, "only the user " + SocketFile.self().getName() + " can attach to it");
            } else if (clients.size() >= MOST_CLIENTS) {
                refuse(channel, "it has " + MOST_CLIENTS + " clients already");
            } else if (keeper.isShutdown()) {
                refuse(channel, "it is stopping");
            } else {
                channel.send(greeting.toFrame());
                var client = new Client(context, channel, clients::remove);
                clients.add(client);
                client.start();
            }
        } catch (IOException gone) {
            channel.close();
        }
    }

    private static void refuse(FrameChannel channel, String why) throws IOException {
        try (channel) {
            channel.send(Frame.of(Frame.Type.ERROR, why.getBytes(UTF_8)));
        }
    }

    private void stopListening() throws IOException {
        try (var _ = socket) {
            if (file != null) {
                Files.deleteIfExists(file.path());
            }
            file = null;
        }
    }

    @Deactivate
    synchronized void deactivate() throws IOException {
        keeper.shutdown();
        clients.forEach(Client::close);
        stopListening();
    }
}
