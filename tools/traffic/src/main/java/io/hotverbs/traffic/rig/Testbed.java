package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** Cards and provider copies that last for one workload. */
public final class Testbed implements AutoCloseable {
    private static final AtomicInteger SERIALS = new AtomicInteger();

    private final Services services;
    private final String purpose;
    private final ProviderCopies copies;
    private final Set<String> plugged = new HashSet<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    public Testbed(Services services, String purpose) {
        this.services = services;
        this.purpose = purpose;
        this.copies = new ProviderCopies(services);
    }

    /** Plugs in a card under a name of its own, and returns its device. */
    public Device plug(Function<String, CardSpec> cardNamed, Map<String, String> moreSettings) {
        String name = purpose + "-" + SERIALS.getAndIncrement();
        CardSpec card = cardNamed.apply(name).temporary();
        if (String.valueOf(card.settings().get("link")).strip().equalsIgnoreCase("udp")) {
            card.address(loopbackAddress());
        }
        moreSettings.forEach(card::set);
        services.cards().plug(card);
        plugged.add(name);
        undo.push(() -> pull(name));
        ServiceReference<Device> reference = find(name);
        undo.push(() -> services.context().ungetService(reference));
        return services.context().getService(reference);
    }

    public void pull(String name) {
        if (plugged.remove(name)) {
            services.cards().unplug(name);
        }
    }

    /** Each card needs an address of its own, and on Linux all of 127.0.0.0/8 is this host's. */
    private static String loopbackAddress() {
        RandomGenerator random = ThreadLocalRandom.current();
        return "127." + random.nextInt(1, 255) + "." + random.nextInt(256) + "." + random.nextInt(1, 255);
    }

    /** Returns a filter for a device that {@link #plug} named, and whose name so needs no escaping. */
    public static String filterFor(String name) {
        return "(" + Device.NAME + "=" + name + ")";
    }

    private ServiceReference<Device> find(String name) {
        try {
            return services.context().getServiceReferences(Device.class, filterFor(name)).stream()
                    .findFirst()
                    .orElseThrow(() -> new WorkloadException("the new card has no device: " + reasonFor(name)));
        } catch (InvalidSyntaxException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private String reasonFor(String name) {
        return services.devices().devices().stream()
                .filter(device -> device.name().equals(name))
                .map(device -> String.valueOf(device.reason()))
                .collect(Collectors.joining());
    }

    public ProviderCopies copies() {
        return copies;
    }

    /** Cleans up on an interrupted thread too. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            while (!undo.isEmpty()) {
                undo.pop().run();
            }
        } finally {
            copies.uninstallAll();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
