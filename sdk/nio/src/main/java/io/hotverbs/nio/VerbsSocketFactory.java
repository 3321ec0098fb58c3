package io.hotverbs.nio;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.spi.SelectorProvider;
import java.util.Objects;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Makes the sockets of a provider's channels. */
@Component(service = SocketFactory.class, property = VerbsSelectorProvider.PROPERTY)
public final class VerbsSocketFactory extends SocketFactory {
    private final SelectorProvider provider;

    @Activate
    public VerbsSocketFactory(@Reference(target = VerbsSelectorProvider.FILTER) SelectorProvider provider) {
        this.provider = provider;
    }

    @Override
    public Socket createSocket() throws IOException {
        return provider.openSocketChannel().socket();
    }

    @Override
    public Socket createSocket(@Nullable String host, int port) throws IOException {
        return createSocket(InetAddress.getByName(host), port);
    }

    @Override
    public Socket createSocket(@Nullable String host, int port, @Nullable InetAddress local, int localPort)
            throws IOException {
        return createSocket(InetAddress.getByName(host), port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return connect(host, port, null);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, @Nullable InetAddress local, int localPort)
            throws IOException {
        return connect(host, port, new InetSocketAddress(local, localPort));
    }

    private Socket connect(InetAddress host, int port, @Nullable InetSocketAddress local) throws IOException {
        var server = new InetSocketAddress(Objects.requireNonNull(host, "host"), port);
        Socket socket = createSocket();
        try {
            if (local != null) {
                socket.bind(local);
            }
            socket.connect(server);
            return socket;
        } catch (IOException | RuntimeException failure) {
            socket.close();
            throw failure;
        }
    }
}
