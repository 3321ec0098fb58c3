package io.hotverbs.channel;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A reliable stream of bytes in each direction, to a {@link VerbsServer}. It goes on through swaps, and when its
 * connection or its device fails, it resumes on the first device that works, with no byte lost or repeated.
 *
 * <p>A write blocks while the peer has 1 MiB unread, and returns when it has taken all its bytes. A read blocks until
 * there is one. One thread may read while another writes. Interrupting either breaks the channel off. If no way to the
 * peer is found for 10 s, both throw, though what has arrived can still be read. While its own device is
 * parked, it waits until that has a provider or is lost. Nothing is encrypted or authenticated.
 */
@ProviderType
public interface VerbsChannel extends ByteChannel {
    /** Connects through one device, as {@link #connect(List, List, int)} does. */
    static VerbsChannel connect(Device device, Gid server, int port) throws IOException {
        return connect(List.of(device), List.of(server), port);
    }

    /**
     * Connects through the first of the devices that reaches the server.
     *
     * @param server the addresses of one server's devices; each device tries them all, from that at its own place in the list
     * @throws java.net.ConnectException with each attempt's reason
     * @throws IllegalArgumentException if a list is empty
     */
    static VerbsChannel connect(List<Device> devices, List<Gid> server, int port) throws IOException {
        return new Dialler(devices, server, port).connect();
    }

    /** Returns the device that carries it, or did last. */
    Device device();

    /** Returns the address at the other end of that device's connection. */
    Gid peer();

    /** Ends this direction: the peer reads the rest, and then -1. The other direction goes on. */
    void shutdownOutput() throws IOException;

    /**
     * Waits until the peer has all that was written, and ends both directions. Closing again does nothing.
     *
     * @throws IOException if some of that may not have arrived
     */
    @Override
    void close() throws IOException;
}
