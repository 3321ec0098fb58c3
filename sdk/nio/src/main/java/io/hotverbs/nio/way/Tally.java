package io.hotverbs.nio.way;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.internal.PlainText;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and logs which way each connection went, and why. */
public final class Tally implements SocketsMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(Tally.class);
    private static final String BEAN = "io.hotverbs:type=Sockets";

    private final LongAdder shm = new LongAdder();
    private final LongAdder udp = new LongAdder();
    private final LongAdder realCard = new LongAdder();
    private final Map<Reason, Long> tcp = new ConcurrentHashMap<>();
    private @Nullable ObjectName beanName;
    private boolean isWithdrawn;

    void onVerbs(SocketChannel connection, Device device) {
        if (device.name().equals(Cards.SHM)) {
            shm.increment();
            log(connection, "shm", "the peer is this user's, in this network namespace");
        } else {
            boolean isReal = device.supports(Capability.PINNED_MEMORY);
            (isReal ? realCard : udp).increment();
            log(connection, isReal ? device.name() : "udp", "the peer is in a named subnet");
        }
    }

    public void onTcp(SocketChannel connection, Reason reason) {
        onTcp(connection, reason, reason.text);
    }

    void onTcp(SocketChannel connection, Reason reason, @Nullable String why) {
        tcp.merge(reason, 1L, Long::sum);
        log(connection, "TCP", why);
    }

    private static void log(SocketChannel connection, String way, @Nullable String why) {
        if (LOG.isInfoEnabled()) {
            Socket socket = connection.socket();
            LOG.info(
                    "{} with {} goes by {}: {}",
                    Offer.text(socket.getLocalSocketAddress()),
                    Offer.text(socket.getRemoteSocketAddress()),
                    way,
                    PlainText.of(String.valueOf(why)));
        }
    }

    @Override
    public long getShm() {
        return shm.sum();
    }

    @Override
    public long getUdp() {
        return udp.sum();
    }

    @Override
    public long getRealCard() {
        return realCard.sum();
    }

    @Override
    public long getTcp() {
        return tcp.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public Map<String, Long> getTcpByReason() {
        Map<String, Long> counts = new TreeMap<>();
        for (Reason reason : Reason.values()) {
            counts.put(reason.name().toLowerCase(Locale.ROOT), tcp.getOrDefault(reason, 0L));
        }
        return counts;
    }

    /** Shows it in JMX, which is slow to start. */
    synchronized void publish() {
        try {
            if (!isWithdrawn) {
                MBeanServer server = ManagementFactory.getPlatformMBeanServer();
                boolean isTaken = server.isRegistered(new ObjectName(BEAN));
                var name = new ObjectName(isTaken ? BEAN + ",instance=" + UUID.randomUUID() : BEAN);
                beanName = server.registerMBean(this, name).getObjectName();
            }
        } catch (JMException refusal) {
            LOG.warn("JMX does not show the sockets: {}", PlainText.of(refusal));
        }
    }

    synchronized void withdraw() {
        isWithdrawn = true;
        LOG.info("Connections: {} by shm, {} by udp, {} by a real card, {} by TCP", shm, udp, realCard, getTcp());
        try {
            if (beanName != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(beanName);
            }
        } catch (JMException removedByAnother) {
            LOG.debug("{} was gone already", beanName, removedByAnother);
        }
    }
}
