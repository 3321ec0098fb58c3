package io.hotverbs.embedded.sockets;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.embedded.sockets.Sockets.Blocked;
import io.hotverbs.embedded.sockets.Sockets.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class SelectorIT {
    @AutoClose
    private static final Hotverbs HOTVERBS = Sockets.startRuntime();

    @AutoClose
    private final Sockets sockets;

    private final Selector selector;

    SelectorIT(Kind kind) throws IOException {
        sockets = new Sockets(kind, HOTVERBS);
        selector = sockets.selector();
    }

    private SelectionKey register(SelectableChannel channel, int ops) throws IOException {
        return channel.configureBlocking(false).register(selector, ops);
    }

    private List<SelectionKey> select() throws IOException {
        List<SelectionKey> ready = new ArrayList<>();
        selector.select(ready::add);
        return ready;
    }

    @Test
    void oneSelectorServesEveryKindOfChannel(@TempDir Path folder) throws Exception {
        Map<WritableByteChannel, SelectableChannel> sinks = new LinkedHashMap<>();
        Sockets.Pair own = sockets.pair();
        sinks.put(own.client(), own.server());

        ServerSocketChannel listener = sockets.listen();
        sinks.put(sockets.own(SocketChannel.open(listener.getLocalAddress())), sockets.own(listener.accept()));

        var path = UnixDomainSocketAddress.of(folder.resolve("socket"));
        ServerSocketChannel unix = sockets.own(sockets.provider.openServerSocketChannel(StandardProtocolFamily.UNIX))
                .bind(path);
        sinks.put(sockets.own(SocketChannel.open(path)), sockets.own(unix.accept()));

        Pipe pipe = sockets.provider.openPipe();
        sinks.put(sockets.own(pipe.sink()), sockets.own(pipe.source()));

        DatagramChannel udp =
                sockets.own(sockets.provider.openDatagramChannel()).bind(Sockets.ANY_PORT);
        sinks.put(udp.connect(udp.getLocalAddress()), udp);

        for (SelectableChannel source : sinks.values()) {
            register(source, OP_READ);
        }
        for (var each : sinks.entrySet()) {
            var asleep = Blocked.in(this::select);
            each.getKey().write(ByteBuffer.allocate(3));

            assertThat(asleep.result().get()).containsExactly(each.getValue().keyFor(selector));
            assertThat(select())
                    .as("stays ready")
                    .containsExactly(each.getValue().keyFor(selector));
            assertThat(((ReadableByteChannel) each.getValue()).read(ByteBuffer.allocate(9)))
                    .isEqualTo(3);
            assertThat(selector.selectNow()).isZero();
        }
    }

    @Test
    void aConnectionIsPendingUntilItIsFinished() throws IOException {
        ServerSocketChannel listener = sockets.listen();
        SocketChannel client = sockets.channel();
        SelectionKey key = register(client, OP_CONNECT | OP_WRITE);

        assertThat(client.connect(listener.getLocalAddress())).isFalse();
        assertThat(select()).containsExactly(key);
        assertThat(key.readyOps()).isEqualTo(OP_CONNECT);
        assertThat(List.of(client.isConnectionPending(), client.isConnected())).containsExactly(true, false);
        assertThatThrownBy(() -> client.write(ByteBuffer.allocate(1))).isInstanceOf(NotYetConnectedException.class);
        assertThatThrownBy(() -> client.connect(listener.getLocalAddress()))
                .isInstanceOf(ConnectionPendingException.class);

        assertThat(client.finishConnect()).isTrue();
        assertThat(select()).containsExactly(key);
        assertThat(key.readyOps()).isEqualTo(OP_WRITE);
        sockets.assertWay(client);
    }

    @Test
    void aRefusalComesFromFinishConnect() throws IOException {
        ServerSocketChannel gone = sockets.listen();
        SocketAddress address = gone.getLocalAddress();
        gone.close();
        SocketChannel client = sockets.channel();
        SelectionKey key = register(client, OP_CONNECT);

        assertThat(client.connect(address)).isFalse();
        assertThat(select()).containsExactly(key);
        assertThatThrownBy(client::finishConnect).isInstanceOf(ConnectException.class);
        assertThat(key.isValid()).isFalse();
    }

    @Test
    void acceptFindsWhatTheSelectorHasReportedAlthoughTheClientIsNotLooking() throws IOException {
        ServerSocketChannel listener = sockets.listen();
        SelectionKey key = register(listener, OP_ACCEPT);
        for (int i = 0; i < 20; i++) {
            SocketChannel client = sockets.channel();
            client.configureBlocking(false);
            client.connect(listener.getLocalAddress());

            assertThat(select()).containsExactly(key);
            sockets.assertWay(sockets.own(listener.accept()));
            assertThat(listener.accept()).isNull();
        }
    }

    @Test
    void aFullChannelIsWritableAgainWhenItsPeerReads() throws Exception {
        Sockets.Pair pair = sockets.pair();
        SelectionKey key = register(pair.client(), OP_WRITE);
        ByteBuffer bytes = ByteBuffer.allocate(100_000);
        int written = 0;
        while (selector.selectNow(_ -> {}) > 0) {
            written += pair.client().write(bytes.clear());
        }
        var asleep = Blocked.in(this::select);
        Sockets.readFully(pair.server(), written);

        assertThat(written).isGreaterThan(500_000);
        assertThat(asleep.result().get()).containsExactly(key);
    }

    @Test
    void selectedKeysGatherOperationsAndCannotBeAdded() throws IOException {
        Sockets.Pair pair = sockets.pair();
        SelectionKey key = register(pair.client(), OP_WRITE);

        assertThat(List.of(selector.select(), selector.select())).containsExactly(1, 0);
        key.interestOps(OP_READ);
        pair.server().write(ByteBuffer.allocate(1));
        assertThat(selector.select()).isOne();
        assertThat(key.readyOps()).isEqualTo(OP_READ | OP_WRITE);
        assertThatThrownBy(() -> selector.selectedKeys().add(key)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> selector.keys().remove(key)).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void aWakeupAnInterruptAndACloseEachEndTheSleep() throws Exception {
        SelectionKey key = register(sockets.pair().client(), OP_READ);
        for (int kindsOfKey = 1; kindsOfKey <= 2; kindsOfKey++) {
            selector.wakeup().wakeup();
            assertThat(selector.select()).isZero();
            assertThat(selector.select(1)).isZero();

            var woken = Blocked.in(selector::select);
            assertThat(woken.result()).isNotDone();
            selector.wakeup();
            assertThat(woken.result().get()).isZero();

            var interrupted = Blocked.in(() -> selector.select() == 0 && Thread.interrupted());
            interrupted.thread().interrupt();
            assertThat(interrupted.result().get()).isTrue();
            register(sockets.listen(), OP_ACCEPT);
        }
        var closed = Blocked.in(selector::select);
        selector.close();

        assertThat(closed.result().get()).isZero();
        assertThat(List.of(key.isValid(), key.channel().isRegistered())).containsOnly(false);
        assertThatThrownBy(selector::selectNow).isInstanceOf(ClosedSelectorException.class);
    }

    @Test
    void aChannelMayBlockAsSoonAsItsKeyIsCancelledAndRegisterAgainAfterASelect() throws IOException {
        Pipe pipe = sockets.provider.openPipe();
        sockets.own(pipe.source());
        for (SelectableChannel channel :
                List.of(sockets.own(pipe.sink()), sockets.pair().client())) {
            register(channel, OP_WRITE).cancel();
            channel.configureBlocking(true);
            selector.selectNow();

            assertThat(channel.isRegistered()).isFalse();
            SelectionKey key = register(channel, OP_WRITE);
            assertThat(select()).containsExactly(key);
            key.cancel();
        }
    }

    @Test
    void aJdkChannelThatIsClosedWhileRegisteredIsClosedByTheNextSelect() throws Exception {
        for (int order = 0; order < 3; order++) {
            Pipe pipe = sockets.provider.openPipe();
            SelectionKey key = register(pipe.sink(), 0);
            if (order == 1) {
                key.cancel();
            }
            var asleep = order == 2 ? Blocked.in(selector::select) : null;
            pipe.sink().close();
            selector.wakeup();
            assertThat(asleep == null ? selector.select() : asleep.result().get())
                    .isZero();

            Pipe.SourceChannel source = sockets.own(pipe.source());
            source.configureBlocking(false);
            assertThat(source.read(ByteBuffer.allocate(1)))
                    .as("order %d", order)
                    .isEqualTo(-1);
        }
    }

    @Test
    void aCloseWhileConnectingIsAnOrderlyEnd() throws IOException {
        ServerSocketChannel listener = sockets.listen();
        for (int i = 0; i < 200; i++) {
            try (SocketChannel client = sockets.provider.openSocketChannel()) {
                client.configureBlocking(false);
                client.connect(listener.getLocalAddress());
                // The closes are to meet the offer at all its stages.
                for (int looks = i * i; looks > 0 && client.isConnectionPending(); looks--) {
                    Thread.onSpinWait();
                }
            }
            try (SocketChannel server = listener.accept()) {
                assertThat(server.read(ByteBuffer.allocate(1))).isEqualTo(-1);
            }
        }
    }

    @Test
    void twoSelectorsHearOfTheSameChannelAmongManyIdleOnes() throws Exception {
        Selector other = sockets.selector();
        List<Sockets.Pair> pairs = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            pairs.add(sockets.pair());
            register(pairs.getLast().server(), OP_READ).channel().register(other, OP_READ);
        }
        for (Sockets.Pair pair : List.of(pairs.getLast(), pairs.getFirst(), pairs.get(20))) {
            var first = Blocked.in(this::select);
            var second = Blocked.in(() -> other.select(_ -> {}));
            pair.client().write(ByteBuffer.allocate(1));

            assertThat(first.result().get()).containsExactly(pair.server().keyFor(selector));
            assertThat(second.result().get()).isOne();
            Sockets.readFully(pair.server(), 1);
        }
    }
}
