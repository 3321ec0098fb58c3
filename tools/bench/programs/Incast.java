import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.LongAdder;

/** The two hosts of {@code tools/bench/incast}. The receiver prints what arrives, as shares of the link, and fails below 0.8 of it or with unfair shares. */
final class Incast {
    private static final String RECEIVER = "192.0.2.1";
    private static final String SENDERS = "192.0.2.130";
    private static final int PORT = 7000;
    private static final int CARDS = 8;
    private static final Duration SETTLING = Duration.ofSeconds(2);
    private static final Duration MEASURING = Duration.ofSeconds(8);
    private static final double LINK_BYTES = 100e6 / 8 * MEASURING.toSeconds();

    private final Hotverbs hotverbs = Hotverbs.start();
    private boolean hasMissed;

    void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments[0].equals("receiver")) {
            receive();
        } else {
            send();
        }
        Runtime.getRuntime().halt(hasMissed ? 1 : 0);
    }

    private Device plug(String name, String address, int port) {
        hotverbs.cards().plug(CardSpec.of(name, "sim").link("udp").address(address).set("port", port).set("shards", 1));
        return hotverbs.device(name);
    }

    /** The receiver says on TCP when that flow starts, and ends all by closing it. */
    private void send() throws IOException {
        for (int card = 0; card < CARDS; card++) {
            var _ = keepOn(VerbsChannel.connect(plug("net" + card, SENDERS, 0), Gid.parse(RECEIVER), PORT), false);
        }
        SocketChannel tcp = SocketChannel.open(new InetSocketAddress(RECEIVER, PORT));
        tcp.read(ByteBuffer.allocate(1));
        var _ = keepOn(tcp, false);
        tcp.read(ByteBuffer.allocate(1));
    }

    private void receive() throws IOException, InterruptedException {
        ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress(RECEIVER, PORT));
        VerbsServer server = VerbsServer.listen(plug("net", RECEIVER, 4791), PORT);
        List<LongAdder> flows = new ArrayList<>();
        while (flows.size() < CARDS) {
            flows.add(keepOn(server.accept(), true));
        }
        SocketChannel tcp = listener.accept();
        measure("alone", flows, new LongAdder());
        tcp.write(ByteBuffer.allocate(1));
        measure("beside TCP", flows, keepOn(tcp, true));
        tcp.write(ByteBuffer.allocate(1));
    }

    private void measure(String name, List<LongAdder> flows, LongAdder tcp) throws InterruptedException {
        Thread.sleep(SETTLING);
        flows.forEach(LongAdder::reset);
        tcp.reset();
        Thread.sleep(MEASURING);
        LongSummaryStatistics bytes = flows.stream().mapToLong(LongAdder::sum).summaryStatistics();
        hasMissed |= bytes.getSum() + tcp.sum() < 0.8 * LINK_BYTES || 2 * bytes.getMin() < bytes.getMax();
        System.out.printf(
                Locale.ROOT,
                "%s: the cards have %.2f of the link, and the slowest %.2f of the fastest; TCP has %.2f of a card's mean%n",
                name,
                bytes.getSum() / LINK_BYTES,
                (double) bytes.getMin() / bytes.getMax(),
                tcp.sum() / bytes.getAverage());
    }

    private static LongAdder keepOn(ByteChannel channel, boolean reads) {
        var bytes = new LongAdder();
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
        Thread.ofPlatform().start(() -> {
            try {
                for (int moved = 0; moved >= 0; moved = reads ? channel.read(buffer.clear()) : channel.write(buffer.clear())) {
                    bytes.add(moved);
                }
            } catch (IOException ended) {
                // The other host has finished.
            }
        });
        return bytes;
    }
}
