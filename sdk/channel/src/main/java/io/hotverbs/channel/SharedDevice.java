package io.hotverbs.channel;

import io.hotverbs.channel.internal.Knock;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The context and the hubs that all channels and servers on a device share. They are closed when the last user has gone. */
final class SharedDevice {
    /** Each hub has four times the seats of the one before, so a few channels need little memory and many need few threads. */
    private static final int FIRST_SEATS = 32;

    private static final int MOST_SEATS = 2048;

    private static final Map<Device, SharedDevice> OPEN = new HashMap<>();

    final Device device;
    final Context context;
    final boolean isOnUdp;
    final Presence presence = new Presence(this);
    final PeerProbes peerProbes = new PeerProbes();

    private final List<Hub> hubs = new CopyOnWriteArrayList<>();
    private int nextSeats = FIRST_SEATS;
    private volatile int seats;

    /** Guarded by {@link #OPEN}. */
    private int users;

    private SharedDevice(Device device) {
        this.device = device;
        this.isOnUdp = Knock.isOnUdp(device);
        this.context = device.open();
    }

    /** Each call must be matched by a {@link #release}. */
    static SharedDevice acquire(Device device) {
        synchronized (OPEN) {
            return OPEN.computeIfAbsent(device, SharedDevice::new).retain();
        }
    }

    /** As {@link #acquire}, for a caller who is a user already. */
    SharedDevice retain() {
        synchronized (OPEN) {
            users++;
            return this;
        }
    }

    void release() {
        synchronized (OPEN) {
            if (--users > 0) {
                return;
            }
            forget();
        }
        hubs.forEach(Hub::close);
        context.close();
    }

    /** Has the next user open the device anew. */
    void forget() {
        synchronized (OPEN) {
            OPEN.remove(device, this);
        }
    }

    /** Returns a new connection for a stream, which counts as a user. The caller must be one. */
    synchronized Carrier newCarrier(ResumableStream stream) {
        for (int index = 0; true; index++) {
            if (index == hubs.size()) {
                hubs.add(new Hub(this, nextSeats));
                seats = hubs.stream().mapToInt(Hub::seats).sum();
                nextSeats = Math.min(4 * nextSeats, MOST_SEATS);
            }
            Carrier carrier = hubs.get(index).tryCarrier(stream);
            if (carrier != null) {
                var _ = retain();
                return carrier;
            }
        }
    }

    int seats() {
        return seats;
    }

    /** Has every connection to a peer probed soon. */
    void suspect(Gid peer) {
        hubs.forEach(hub -> hub.watchdog.suspect(peer));
    }

    /** Returns whether a failure to dial shows that nothing is there, and not only that the way is down for now. */
    static boolean showsAbsence(VerbsException refusal, Device device) {
        try {
            return refusal.errno() == Errno.ECONNREFUSED
                    || (refusal.errno() == Errno.EHOSTUNREACH
                            && !isLocalFailure(refusal.getCause())
                            && !device.supports(Capability.PINNED_MEMORY)
                            && device.queryPort(1).active());
        } catch (VerbsException lost) {
            return false;
        }
    }

    /** The link {@code shm} also cannot reach a card while this host is short of memory or descriptors. */
    private static boolean isLocalFailure(@Nullable Throwable cause) {
        return cause != null && !(cause instanceof ConnectException);
    }
}
