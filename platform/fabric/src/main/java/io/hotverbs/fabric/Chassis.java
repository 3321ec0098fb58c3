package io.hotverbs.fabric;

import static io.hotverbs.verbs.Errno.EEXIST;
import static io.hotverbs.verbs.Errno.ENODEV;

import io.hotverbs.fabric.cm.GsiQueuePair;
import io.hotverbs.fabric.link.CardPort;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.fabric.link.Probe;
import io.hotverbs.fabric.link.Rendezvous;
import io.hotverbs.fabric.link.SharedMemoryPort;
import io.hotverbs.fabric.udp.UdpLink;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.wire.opa.Frame;
import java.security.SecureRandom;
import java.util.Dictionary;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ManagedServiceFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one card plugged in, and registered as a service, for each card configuration. */
final class Chassis implements ManagedServiceFactory {
    private static final Logger LOG = LoggerFactory.getLogger(Chassis.class);
    private static final long LINK_LOCAL_PREFIX = 0xfe80L << 48;

    /** Two cards can need a lane from each shard to each shard, so their memory grows with the square of this. */
    private static final int MAX_DEFAULT_SHARDS = 4;

    private record Slot(
            CardSettings settings,
            CardPort port,
            GsiQueuePair gsi,
            Probe probe,
            PluggedCard card,
            ServiceRegistration<Card> registration) {}

    private final BundleContext context;
    private final BiConsumer<String, String> flasher;
    private final LocalSwitch roceSwitch = new LocalSwitch();
    private final LocalSwitch omniPathSwitch = new LocalSwitch();
    private final SecureRandom random = new SecureRandom();
    private final Map<String, Slot> slotsByPid = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Boolean>> awaitedPlugs = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Boolean>> awaitedPulls = new ConcurrentHashMap<>();
    private boolean closed;

    /** {@code flasher} writes a firmware version into the configuration with a PID. */
    Chassis(BundleContext context, BiConsumer<String, String> flasher) {
        this.flasher = flasher;
        this.context = context;
    }

    @Override
    public String getName() {
        return "Hotverbs modelled cards";
    }

    @Override
    public synchronized void updated(String pid, Dictionary<String, ?> properties) {
        CompletableFuture<Boolean> awaited = awaitedPlugs.remove(pid);
        try {
            apply(pid, CardSettings.parse(FrameworkUtil.asMap(properties)));
            if (awaited != null) {
                awaited.complete(true);
            }
        } catch (VerbsException refusal) {
            if (awaited == null) {
                report(pid, refusal);
            } else {
                awaited.completeExceptionally(refusal);
            }
        }
    }

    @Override
    public synchronized void deleted(String pid) {
        pull(pid);
        CompletableFuture<Boolean> awaited = awaitedPulls.remove(pid);
        if (awaited != null) {
            awaited.complete(true);
        }
    }

    /** Returns the outcome of the next update of a configuration. */
    Future<Boolean> nextPlug(String pid) {
        return awaitedPlugs.computeIfAbsent(pid, _ -> new CompletableFuture<>());
    }

    /** Returns the end of the next deletion of a configuration. */
    Future<Boolean> nextPull(String pid) {
        return awaitedPulls.computeIfAbsent(pid, _ -> new CompletableFuture<>());
    }

    /** Returns the PID of each card's configuration by the card's name. */
    Map<String, String> pidsByName() {
        Map<String, String> pids = new TreeMap<>();
        slotsByPid.forEach((pid, slot) -> pids.put(slot.settings().name(), pid));
        return pids;
    }

    void setLinkUp(String pid, boolean up) {
        Slot slot = slotsByPid.get(pid);
        if (slot != null) {
            slot.port().setUp(up);
        }
    }

    synchronized void close() {
        closed = true;
        slotsByPid.keySet().forEach(this::pull);
    }

    private void apply(String pid, CardSettings settings) {
        Slot current = slotsByPid.get(pid);
        if (closed) {
            return;
        }
        if (current != null && current.settings().differAtMostInFirmware(settings)) {
            current.card().flashed().set(settings.identity());
            return;
        }
        if (!pidsByName().getOrDefault(settings.name(), pid).equals(pid)) {
            throw nameTaken(settings.name());
        }
        // The old card is pulled first only if the new one needs its address, so a move that fails leaves it as it was.
        boolean keepsItsPlace = current != null && current.port().address().equals(settings.address());
        if (keepsItsPlace) {
            pull(pid);
        }
        boolean omniPath = settings.model().isOmniPath();
        Gid address = Objects.requireNonNullElseGet(settings.address(), () -> drawAddress(omniPath));
        CardPort port = plugPort(settings, address);
        pull(pid);
        settings.faults().injectInto(port, System::nanoTime);
        var gsi = GsiQueuePair.open(port, settings.model().newCmFraming());
        var card = new PluggedCard(
                settings.name(),
                new AtomicReference<>(settings.identity()),
                settings.options(),
                port,
                firmware -> flasher.accept(pid, firmware));
        var properties = FrameworkUtil.asDictionary(Map.of(Device.NAME, card.name()));
        var probe = new Probe(port, omniPath);
        ServiceRegistration<Card> registration = context.registerService(Card.class, card, properties);
        slotsByPid.put(pid, new Slot(settings, port, gsi, probe, card, registration));
    }

    private CardPort plugPort(CardSettings settings, Gid address) {
        boolean omniPath = settings.model().isOmniPath();
        int usual = Math.min(Runtime.getRuntime().availableProcessors(), MAX_DEFAULT_SHARDS);
        return switch (settings.link()) {
            case LOCAL ->
                (omniPath ? omniPathSwitch : roceSwitch)
                        .plug(address, settings.shards().orElse(usual));
            case SHM -> {
                Rendezvous rendezvous = Rendezvous.ofThisUser(omniPath ? "opa" : "roce");
                yield SharedMemoryPort.plug(
                        rendezvous, address, settings.shards().orElse(Math.min(usual, rendezvous.affordableQueues())));
            }
            case UDP -> UdpLink.plug(address, settings.udp(), settings.shards().orElse(usual));
        };
    }

    /** An Omni-Path port's LID is the low 24 bits of its address, and only a small one allows TID RDMA. */
    private Gid drawAddress(boolean omniPath) {
        long low = random.nextLong();
        return new Gid(LINK_LOCAL_PREFIX, omniPath ? (low << 24) | random.nextInt(1, Frame.FIRST_WIDE_LID) : low);
    }

    Probe probeOf(String pid) {
        Slot slot = slotsByPid.get(pid);
        if (slot == null) {
            throw new VerbsException(ENODEV, "the card has just been pulled");
        }
        return slot.probe();
    }

    static void report(String pid, VerbsException refusal) {
        LOG.error("The card configuration {} was not applied: {}", PlainText.of(pid), PlainText.of(refusal.reason()));
    }

    static VerbsException nameTaken(String name) {
        return new VerbsException(EEXIST, "there is already a card named " + name);
    }

    private void pull(String pid) {
        Slot slot = slotsByPid.remove(pid);
        if (slot != null) {
            slot.registration().unregister();
            slot.gsi().close();
            try {
                var _ = slot.probe().stopCapture();
            } catch (VerbsException lost) {
                LOG.error(PlainText.of(lost.reason()));
            }
        }
    }
}
