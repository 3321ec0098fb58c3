package io.hotverbs.nio.way;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the sockets of one provider share: the cards, the two sides of an offer, their threads and the counters. */
public final class Switchboard {
    private static final Logger LOG = LoggerFactory.getLogger(Switchboard.class);

    /** A peer that stands still is waited for about as long as TCP would. Its death shows on the TCP connection. */
    static final ChannelOptions OPTIONS = ChannelOptions.DEFAULT.withPatience(Duration.ofMinutes(15));

    /** How long an offer or its answer may take once the byte channel is there. */
    static final Duration TIME_TO_SPEAK = Duration.ofSeconds(10);

    private static final Duration TIME_TO_DELIVER = Duration.ofSeconds(5);
    private static final Duration TIME_BEFORE_JMX = Duration.ofSeconds(2);
    private static final int THREADS = 16;

    public final Tally tally = new Tally();
    public final OfferSender sender = new OfferSender(this);
    public final OfferReceiver receiver = new OfferReceiver(this);

    final Settings settings;
    final Cards cards;
    final Optional<Directory> directory = Directory.open();
    final TcpWatcher watcher = new TcpWatcher();
    final Set<Detour> detours = ConcurrentHashMap.newKeySet();

    /** A client's thread waits for a server's, which may be in the same process. So each side has its own. */
    final ScheduledThreadPoolExecutor clientThreads = newPool("hotverbs-nio-client");

    final ScheduledThreadPoolExecutor serverThreads = newPool("hotverbs-nio-server");

    volatile boolean isExiting;

    public Switchboard(Supplier<BundleContext> runtime, Settings settings) {
        this.settings = settings;
        cards = new Cards(runtime, settings.subnets());
        serveLater(tally::publish, TIME_BEFORE_JMX);
    }

    private static ScheduledThreadPoolExecutor newPool(String name) {
        var pool = new ScheduledThreadPoolExecutor(THREADS, Threads.named(name));
        pool.setKeepAliveTime(10, TimeUnit.SECONDS);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    void serve(Runnable task) {
        serveLater(task, Duration.ZERO);
    }

    /** Runs a short task in the background. */
    public void serveLater(Runnable task, Duration delay) {
        var _ = serverThreads.schedule(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException | Error failure) {
                        LOG.error("A task of the sockets has failed", failure);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    /** As {@link #close}, when the JVM has run its program's shutdown hooks. */
    public void closeAtExit() throws IOException {
        isExiting = true;
        close();
    }

    /** Closes the connections that are on verbs, gives their last bytes some time to arrive, and pulls its cards. Others go on by TCP. */
    public void close() throws IOException {
        receiver.close();
        detours.forEach(Detour::close);
        long untilNs = System.nanoTime() + TIME_TO_DELIVER.toNanos();
        for (Detour detour : detours) {
            if (!detour.awaitEnd(untilNs - System.nanoTime())) {
                detour.polled.onPeerGone();
            }
        }
        tally.withdraw();
        cards.close();
        watcher.close();
        // They are not shut down, since the sockets that live on may still give them work.
        clientThreads.setKeepAliveTime(10, TimeUnit.MILLISECONDS);
        serverThreads.setKeepAliveTime(10, TimeUnit.MILLISECONDS);
    }
}
