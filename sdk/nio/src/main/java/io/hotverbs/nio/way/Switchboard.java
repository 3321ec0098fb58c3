package io.hotverbs.nio.way;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.management.MBeanServerFactory;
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

    private static final Duration TIME_TO_SEND = Duration.ofSeconds(30);
    private static final Duration TIME_TO_DELIVER = Duration.ofSeconds(5);
    private static final Duration TIME_BEFORE_JMX = Duration.ofSeconds(2);
    private static final int THREADS = 4;

    /** A task that has not run yet. */
    public interface Cancellable {
        void cancel();
    }

    public final Tally tally = new Tally();
    public final OfferSender sender = new OfferSender(this);
    public final OfferReceiver receiver = new OfferReceiver(this);

    final Settings settings;
    final Cards cards;
    final Optional<Directory> directory = Directory.open();
    final TcpWatcher watcher = new TcpWatcher();
    final Set<Detour> detours = ConcurrentHashMap.newKeySet();

    final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(THREADS, Threads.named("hotverbs-nio"));

    volatile boolean isExiting;

    /** With {@code startsJmx} false, the counters wait until something else has started that, since doing so fixes some of a program's settings. */
    public Switchboard(Supplier<BundleContext> runtime, Settings settings, boolean startsJmx) {
        this.settings = settings;
        cards = new Cards(runtime, settings.subnets());
        threads.setKeepAliveTime(10, TimeUnit.SECONDS);
        threads.allowCoreThreadTimeOut(true);
        threads.setRemoveOnCancelPolicy(true);
        publishSoon(startsJmx);
    }

    private void publishSoon(boolean startsJmx) {
        serveLater(
                () -> {
                    if (startsJmx || !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
                        tally.publish();
                    } else {
                        publishSoon(false);
                    }
                },
                TIME_BEFORE_JMX);
    }

    void serve(Runnable task) {
        serveLater(task, Duration.ZERO);
    }

    /** Runs a short task in the background. */
    public Cancellable serveLater(Runnable task, Duration delay) {
        Future<?> scheduled = threads.schedule(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException | Error failure) {
                        LOG.error("A task of the sockets has failed", failure);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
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
        long sentByNs = System.nanoTime() + TIME_TO_SEND.toNanos();
        for (Detour detour : detours) {
            if (!detour.awaitArrival(sentByNs - System.nanoTime())) {
                LOG.warn("{} has not taken its last bytes in {} s, and gets a reset", detour, TIME_TO_SEND.toSeconds());
            }
        }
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
        threads.setKeepAliveTime(100, TimeUnit.MILLISECONDS);
    }
}
