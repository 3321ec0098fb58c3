package io.hotverbs.nio;

import io.hotverbs.nio.select.MixedSelector;
import io.hotverbs.nio.socket.VerbsServerChannel;
import io.hotverbs.nio.socket.VerbsSocketChannel;
import io.hotverbs.nio.way.Settings;
import io.hotverbs.nio.way.Switchboard;
import java.io.IOException;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Opens TCP channels whose bytes may go by verbs, and selectors for them. All other channels are the JDK's own. */
@Component(service = SelectorProvider.class, property = VerbsSelectorProvider.PROPERTY, configurationPid = Settings.PID)
public final class VerbsSelectorProvider extends SelectorProvider {
    static final String PROPERTY = Settings.SERVICE_PROPERTY + ":Boolean=true";
    static final String FILTER = "(" + Settings.SERVICE_PROPERTY + "=true)";

    private final SelectorProvider owner;
    private final SelectorProvider jdk;
    private final Switchboard switchboard;

    /** Its channels and selectors name {@code owner} as their provider. */
    public VerbsSelectorProvider(SelectorProvider owner, SelectorProvider jdk, Switchboard switchboard) {
        this.owner = owner;
        this.jdk = jdk;
        this.switchboard = switchboard;
    }

    @Activate
    public VerbsSelectorProvider(BundleContext context, Map<String, Object> configuration) {
        owner = this;
        jdk = SelectorProvider.provider();
        switchboard = new Switchboard(() -> context, Settings.orDefaults(configuration), true);
    }

    @Deactivate
    void deactivate() throws IOException {
        switchboard.close();
    }

    @Override
    public AbstractSelector openSelector() throws IOException {
        return new MixedSelector(owner, jdk.openSelector());
    }

    @Override
    public SocketChannel openSocketChannel() throws IOException {
        return new VerbsSocketChannel(owner, jdk.openSocketChannel(), switchboard);
    }

    @Override
    public SocketChannel openSocketChannel(ProtocolFamily family) throws IOException {
        SocketChannel plain = jdk.openSocketChannel(family);
        return family == StandardProtocolFamily.UNIX ? plain : new VerbsSocketChannel(owner, plain, switchboard);
    }

    @Override
    public ServerSocketChannel openServerSocketChannel() throws IOException {
        return new VerbsServerChannel(owner, jdk.openServerSocketChannel(), switchboard);
    }

    @Override
    public ServerSocketChannel openServerSocketChannel(ProtocolFamily family) throws IOException {
        ServerSocketChannel plain = jdk.openServerSocketChannel(family);
        return family == StandardProtocolFamily.UNIX ? plain : new VerbsServerChannel(owner, plain, switchboard);
    }

    @Override
    public DatagramChannel openDatagramChannel() throws IOException {
        return jdk.openDatagramChannel();
    }

    @Override
    public DatagramChannel openDatagramChannel(ProtocolFamily family) throws IOException {
        return jdk.openDatagramChannel(family);
    }

    @Override
    public Pipe openPipe() throws IOException {
        return jdk.openPipe();
    }

    @Override
    public @Nullable Channel inheritedChannel() throws IOException {
        return jdk.inheritedChannel();
    }
}
