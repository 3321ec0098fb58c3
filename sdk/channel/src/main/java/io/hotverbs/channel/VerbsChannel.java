package io.hotverbs.channel;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.ScatteringByteChannel;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A reliable stream of bytes in each direction, to a {@link VerbsServer}. It goes on through swaps, and when its
 * connection or its device fails, it resumes on the first device that works, with no byte lost or repeated.
 *
 * <p>In blocking mode, which is the default, a write waits while the peer has a {@linkplain ChannelOptions#withBufferBytes buffer}
 * of bytes unread, and returns when it has taken all its bytes. A read waits until there is one. One thread may read while another
 * writes. Interrupting either while it waits {@linkplain #abort aborts} the channel.
 *
 * <p>Both throw once the peer is known to be gone, or after the {@linkplain ChannelOptions#withPatience patience}, though what has
 * arrived can still be read. While its own device is parked, it waits until that has a provider or is lost. Nothing is encrypted or
 * authenticated.
 */
@ProviderType
public interface VerbsChannel extends ByteChannel, ScatteringByteChannel, GatheringByteChannel {
    /** Connects through one device, with the default options. */
    static VerbsChannel connect(Device device, Gid server, int port) throws IOException {
        return connect(device, server, port, ChannelOptions.DEFAULT);
    }

    /**
     * Connects through one device.
     *
     * @since 1.1
     */
    static VerbsChannel connect(Device device, Gid server, int port, ChannelOptions options) throws IOException {
        return connect(List.of(device), List.of(server), port, options);
    }

    /** Connects as {@link #connect(List, List, int, ChannelOptions)} does, with the default options. */
    static VerbsChannel connect(List<Device> devices, List<Gid> server, int port) throws IOException {
        return connect(devices, server, port, ChannelOptions.DEFAULT);
    }

    /**
     * Connects through the first of the devices that reaches the server.
     *
     * @param server the addresses of one server's devices; each device tries them all, from that at its own place in the list
     * @throws java.net.ConnectException with each attempt's reason, also after the connect timeout
     * @throws IllegalArgumentException if a list is empty
     * @since 1.1
     */
    static VerbsChannel connect(List<Device> devices, List<Gid> server, int port, ChannelOptions options)
            throws IOException {
        return Dialler.connect(devices, server, port, options);
    }

    /**
     * Reads into one buffer after another. It waits only for the first byte.
     *
     * @throws IllegalArgumentException if a buffer is read-only
     * @since 1.1
     */
    @Override
    long read(ByteBuffer[] targets, int offset, int length) throws IOException;

    /**
     * Reads into all the buffers, as {@link #read(ByteBuffer[], int, int)} does.
     *
     * @since 1.1
     */
    @Override
    default long read(ByteBuffer[] targets) throws IOException {
        return read(targets, 0, targets.length);
    }

    /**
     * Writes one buffer after another. No other thread's bytes come between them.
     *
     * @since 1.1
     */
    @Override
    long write(ByteBuffer[] sources, int offset, int length) throws IOException;

    /**
     * Writes all the buffers, as {@link #write(ByteBuffer[], int, int)} does.
     *
     * @since 1.1
     */
    @Override
    default long write(ByteBuffer[] sources) throws IOException {
        return write(sources, 0, sources.length);
    }

    /** Returns the device that carries it, or did last. */
    Device device();

    /** Returns the address at the other end of that device's connection. */
    Gid peer();

    /**
     * Returns that device's address, and this end's port. A client's port differs from those of the other clients in its process.
     *
     * @since 1.1
     */
    InetSocketAddress localAddress();

    /**
     * Returns {@link #peer}, and the other end's port.
     *
     * @since 1.1
     */
    InetSocketAddress remoteAddress();

    /**
     * Sets the mode of later calls, and returns this channel. In non-blocking mode, a read or write moves what it can at once, which
     * may be nothing, and {@link #close} goes on in the background.
     *
     * @since 1.1
     */
    VerbsChannel configureBlocking(boolean block);

    /**
     * Returns whether it is in blocking mode.
     *
     * @since 1.1
     */
    boolean isBlocking();

    /**
     * Sets how long a blocking read waits before it throws {@link java.net.SocketTimeoutException}, and returns this channel. The
     * channel stays usable after that. Zero, the default, is no limit.
     *
     * @throws IllegalArgumentException if the timeout is negative
     * @since 1.1
     */
    VerbsChannel setReadTimeout(Duration timeout);

    /**
     * Sets or removes the listener for an event loop, and returns this channel. The listener runs once when a read would not wait,
     * and again each time that holds after a read has found nothing. It also runs when a write that was cut short can go on.
     *
     * <p>It runs on any thread, with the channel's lock held. So it must only pass the news on, as {@code selector::wakeup} does, and
     * neither block nor use a channel.
     *
     * @since 1.1
     */
    VerbsChannel onReady(@Nullable Runnable listener);

    /**
     * Returns how many bytes can be read without waiting.
     *
     * @since 1.1
     */
    int available();

    /** Ends this direction: the peer reads the rest, and then -1. The other direction goes on. */
    void shutdownOutput() throws IOException;

    /**
     * Waits until the peer has all that was written, and ends both directions. Closing again does nothing. An interrupt ends only the
     * waiting: the rest is sent in the background.
     *
     * @throws IOException if some of that may not have arrived
     */
    @Override
    void close() throws IOException;

    /**
     * Closes it at once, also while {@link #close} is waiting, and drops what has not been sent. The peer can read what has arrived,
     * and then gets a {@link java.net.SocketException}.
     *
     * @since 1.1
     */
    void abort();
}
