package io.hotverbs.nio.socket;

import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.way.Offer;
import io.hotverbs.nio.way.OfferReceiver;
import io.hotverbs.nio.way.Reason;
import io.hotverbs.nio.way.Switchboard;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The connections that a listener has taken from the kernel, and its program has not. There are few: one that a selector has
 * reported, those that offers have named and those before them, and those that are <i>held</i> until their announced offer comes.
 */
final class AcceptQueue implements OfferReceiver.Taker {
    /** Linux's usual limit for a backlog. */
    private static final int MOST_QUEUED = 4096;

    private static final Duration REVIEW_INTERVAL = Duration.ofMillis(20);

    /** Long enough for a client to start its runtime on a busy machine. */
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(30);

    private record Held(VerbsSocketChannel channel, UndecidedFlow flow, long sinceNs) {}

    private final SelectorProvider provider;
    private final ServerSocketChannel tcp;
    private final Switchboard switchboard;
    private final Observers observers;
    private final Queue<VerbsSocketChannel> ready = new ArrayDeque<>();
    private final Map<Offer, Held> held = new LinkedHashMap<>();

    /** Also has connections that the program has accepted. */
    private final Map<Offer, UndecidedFlow> undecided = new ConcurrentHashMap<>();

    private OfferReceiver.@Nullable Listing listing;
    private boolean isReviewDue;

    /** {@code tcp} is in non-blocking mode. */
    AcceptQueue(SelectorProvider provider, ServerSocketChannel tcp, Switchboard switchboard, Observers observers) {
        this.provider = provider;
        this.tcp = tcp;
        this.switchboard = switchboard;
        this.observers = observers;
    }

    void bind(@Nullable SocketAddress local, int backlog) throws IOException {
        if (tcp.getLocalAddress() != null
                || !(local == null || (local instanceof InetSocketAddress ip && !ip.isUnresolved()))) {
            // The JDK's channel has the right complaint.
            tcp.bind(local, backlog);
        }
        var devices = switchboard.receiver.prepare(local instanceof InetSocketAddress ip ? ip.getAddress() : null);
        synchronized (this) {
            var bound = (InetSocketAddress) tcp.bind(local, backlog).getLocalAddress();
            listing = switchboard.receiver.listen(bound, devices, this);
        }
    }

    /** Returns the next connection, if there is one. */
    synchronized @Nullable VerbsSocketChannel poll() throws IOException {
        return fill() ? ready.remove() : null;
    }

    synchronized boolean hasNext() {
        return !ready.isEmpty();
    }

    /** Asks the kernel if need be, and returns {@link #hasNext}. */
    synchronized boolean fill() throws IOException {
        while (ready.isEmpty() && takeFromKernel()) {
            // That one is held.
        }
        return hasNext();
    }

    private boolean takeFromKernel() throws IOException {
        SocketChannel accepted = tcp.accept();
        if (accepted == null || listing == null) {
            return false;
        }
        var channel = new VerbsSocketChannel(provider, accepted, switchboard);
        Offer offer = Offer.forAccepted(accepted);
        if (listing.isAnnounced(offer)) {
            held.put(offer, new Held(channel, expect(offer, channel), System.nanoTime()));
            reviewSoon();
            return true;
        } else if (listing.mayCome(offer)) {
            var _ = expect(offer, channel);
        } else {
            switchboard.tally.onTcp(accepted, listing.reasonAgainst(offer));
        }
        ready.add(channel);
        return true;
    }

    private UndecidedFlow expect(Offer offer, VerbsSocketChannel channel) throws IOException {
        UndecidedFlow flow = channel.leaveUndecided(decided -> {
            undecided.remove(offer);
            if (decided.detour() == null) {
                switchboard.tally.onTcp(channel.tcp, Reason.NO_OFFER);
            }
        });
        undecided.put(offer, flow);
        return flow;
    }

    /** A client's {@code connect} must not wait for the program's {@code accept}, so this looks for the connection itself. */
    @Override
    public synchronized boolean take(Offer offer, OfferReceiver.Acceptance yes) throws IOException {
        try {
            while (!undecided.containsKey(offer) && ready.size() < MOST_QUEUED && takeFromKernel()) {
                // That one has come earlier.
            }
            UndecidedFlow flow = undecided.get(offer);
            return flow != null && flow.takeOffer(yes);
        } finally {
            release(offer);
            observers.tell();
        }
    }

    private void release(Offer offer) {
        Held connection = held.remove(offer);
        if (connection != null) {
            var _ = connection.flow.settle();
            ready.add(connection.channel);
        }
    }

    private void reviewSoon() {
        if (!isReviewDue) {
            isReviewDue = true;
            switchboard.serveLater(this::review, REVIEW_INTERVAL);
        }
    }

    /** Releases the connections whose clients have given up their offers, or died. */
    private synchronized void review() {
        isReviewDue = false;
        for (var each : List.copyOf(held.entrySet())) {
            boolean isLate = System.nanoTime() - each.getValue().sinceNs > LONGEST_HOLD.toNanos();
            if (isLate || listing == null || !listing.isAnnounced(each.getKey())) {
                release(each.getKey());
                observers.tell();
            }
        }
        if (!held.isEmpty()) {
            reviewSoon();
        }
    }

    /** Closes the listener, and resets the connections that nobody has accepted, as the kernel does. */
    synchronized void close() throws IOException {
        if (listing != null) {
            listing.close();
        }
        tcp.close();
        observers.tell();
        List<VerbsSocketChannel> unwanted = new ArrayList<>(ready);
        held.values().forEach(connection -> unwanted.add(connection.channel));
        ready.clear();
        held.clear();
        for (VerbsSocketChannel channel : unwanted) {
            try (channel) {
                channel.setOption(StandardSocketOptions.SO_LINGER, 0);
            } catch (IOException _) {
                // It has ended already.
            }
        }
    }
}
