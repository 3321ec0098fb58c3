package io.hotverbs.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ProtocolFamily;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the hidden provider, since the JDK loads the system's provider from the program's class path. */
public final class SystemProvider extends SelectorProvider implements Consumer<Supplier<SelectorProvider>> {
    private volatile @Nullable Supplier<SelectorProvider> hidden;

    /** Is called once, before the program starts. */
    @Override
    public void accept(Supplier<SelectorProvider> provider) {
        hidden = provider;
    }

    private SelectorProvider hidden() {
        return requireNonNull(hidden).get();
    }

    @Override
    public AbstractSelector openSelector() throws IOException {
        return hidden().openSelector();
    }

    @Override
    public SocketChannel openSocketChannel() throws IOException {
        return hidden().openSocketChannel();
    }

    @Override
    public SocketChannel openSocketChannel(ProtocolFamily family) throws IOException {
        return hidden().openSocketChannel(family);
    }

    @Override
    public ServerSocketChannel openServerSocketChannel() throws IOException {
        return hidden().openServerSocketChannel();
    }

    @Override
    public ServerSocketChannel openServerSocketChannel(ProtocolFamily family) throws IOException {
        return hidden().openServerSocketChannel(family);
    }

    @Override
    public DatagramChannel openDatagramChannel() throws IOException {
        return hidden().openDatagramChannel();
    }

    @Override
    public DatagramChannel openDatagramChannel(ProtocolFamily family) throws IOException {
        return hidden().openDatagramChannel(family);
    }

    @Override
    public Pipe openPipe() throws IOException {
        return hidden().openPipe();
    }

    @Override
    public @Nullable Channel inheritedChannel() throws IOException {
        return hidden().inheritedChannel();
    }
}
