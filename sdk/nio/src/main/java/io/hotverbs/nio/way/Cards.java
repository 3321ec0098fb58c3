package io.hotverbs.nio.way;

import io.hotverbs.channel.internal.Knock;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import io.hotverbs.verbs.internal.Subnet;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the devices that connections go through, and plugs in a card when one is first needed. */
final class Cards {
    static final String SHM = "nio-shm";

    private static final Logger LOG = LoggerFactory.getLogger(Cards.class);

    /** A card that could not be plugged in is not tried again for this long. */
    private static final long RETRY_NS = 10_000_000_000L;

    private record Failure(StaysOnTcp why, long atNs) {}

    private final Supplier<BundleContext> runtime;
    private final List<Subnet> subnets;
    private final Map<String, Device> devices = new HashMap<>();
    private final Map<String, Failure> failures = new HashMap<>();
    private final Set<String> plugged = new LinkedHashSet<>();
    private boolean closed;

    /** {@code runtime} may start the framework, and is not asked before a card is needed. */
    Cards(Supplier<BundleContext> runtime, List<Subnet> subnets) {
        this.runtime = runtime;
        this.subnets = subnets;
    }

    Device shm() throws StaysOnTcp {
        return get(SHM, device -> device.name().equals(SHM), spec -> spec.link("shm"));
    }

    /** Returns the real or udp card that has one of this host's addresses. */
    Device at(InetAddress address) throws StaysOnTcp {
        Gid gid = Gid.of(address);
        return get(
                nameOf(gid),
                device -> device.gid().equals(gid)
                        && (device.supports(Capability.PINNED_MEMORY) || Knock.isOnUdp(device)),
                spec -> onUdp(spec, gid));
    }

    /** A client can do with any port, if another process has RoCE's. */
    Device toDialFrom(InetAddress address) throws StaysOnTcp {
        Gid gid = Gid.of(address);
        try {
            return at(address);
        } catch (StaysOnTcp taken) {
            String name = nameOf(gid) + "-out";
            return get(
                    name,
                    device -> device.name().equals(name),
                    spec -> onUdp(spec, gid).set("port", 0));
        }
    }

    private static String nameOf(Gid gid) {
        return "nio-" + gid.toString().replace(':', '.');
    }

    private CardSpec onUdp(CardSpec spec, Gid gid) {
        return spec.link("udp")
                .address(gid.toString())
                .peers(subnets.stream().map(Subnet::toString).toList());
    }

    private synchronized Device get(String name, Predicate<Device> fits, UnaryOperator<CardSpec> link)
            throws StaysOnTcp {
        Device known = devices.get(name);
        Failure last = failures.get(name);
        if (closed) {
            throw new StaysOnTcp(Reason.NO_CARD, "Hotverbs has stopped");
        } else if (known != null && known.state() != DeviceState.LOST) {
            return known;
        } else if (last != null && System.nanoTime() - last.atNs < RETRY_NS) {
            throw last.why;
        }
        try {
            // All byte channels of a device share one context, and so one shard.
            CardSpec spec = link.apply(CardSpec.of(name, "sim").set("shards", 1).temporary());
            Device device = find(fits)
                    .or(() -> plug(name, spec, fits))
                    .orElseThrow(() -> new IllegalStateException("no provider matches it"));
            devices.put(name, device);
            failures.remove(name);
            return device;
        } catch (RuntimeException | LinkageError | OutOfMemoryError failure) {
            var why = new StaysOnTcp(Reason.NO_CARD, failure);
            if (failures.put(name, new Failure(why, System.nanoTime())) == null) {
                LOG.warn(
                        "The card {} cannot be used, so connections that need it stay on TCP: {}",
                        name,
                        PlainText.of(Reasons.of(failure)));
            }
            throw why;
        }
    }

    private Optional<Device> find(Predicate<Device> fits) {
        BundleContext context = runtime.get();
        try {
            return context.getServiceReferences(Device.class, null).stream()
                    .map(context::getService)
                    .filter(Objects::nonNull)
                    .filter(device -> device.state() != DeviceState.LOST && fits.test(device))
                    .findFirst();
        } catch (InvalidSyntaxException impossible) {
            throw new AssertionError("there is no filter", impossible);
        }
    }

    private Optional<Device> plug(String name, CardSpec spec, Predicate<Device> fits) {
        unplug(name);
        admin().plug(spec);
        plugged.add(name);
        return find(fits);
    }

    private void unplug(String name) {
        try {
            if (plugged.remove(name)) {
                admin().unplug(name);
            }
        } catch (VerbsException | IllegalStateException gone) {
            LOG.debug("{} was gone already", name, gone);
        }
    }

    private CardAdmin admin() {
        BundleContext context = runtime.get();
        return Optional.ofNullable(context.getServiceReference(CardAdmin.class))
                .map(context::getService)
                .orElseThrow(() -> new IllegalStateException("the bundle fabric is not active"));
    }

    synchronized void close() {
        closed = true;
        List.copyOf(plugged).forEach(this::unplug);
    }
}
