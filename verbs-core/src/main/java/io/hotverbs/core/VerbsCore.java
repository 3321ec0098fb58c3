package io.hotverbs.core;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.ENODEV;

import io.hotverbs.core.device.Inspection;
import io.hotverbs.core.swap.Addon;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.ProviderManifest;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.Version;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Hears of cards and providers from the framework, and is the operator's service. */
@Component(immediate = true, configurationPid = "io.hotverbs.core")
public final class VerbsCore implements DeviceAdmin {
    @interface Settings {
        /** How long a parked device waits for a provider before it is lost. */
        long park_timeout_ms() default 30_000;
    }

    private final BundleContext context;
    private final Matchmaker matchmaker;

    @Activate
    public VerbsCore(BundleContext context) {
        this.context = context;
        this.matchmaker = new Matchmaker(context);
    }

    @Activate
    @Modified
    void configure(Settings settings) {
        matchmaker.parkTimeout = Duration.ofMillis(settings.park_timeout_ms());
    }

    @Deactivate
    void deactivate() {
        matchmaker.close();
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addProvider(ServiceReference<Provider> reference) {
        matchmaker.add(reference, () -> matchmaker.catalog.addProvider(reference));
    }

    void removeProvider(ServiceReference<Provider> reference) {
        matchmaker.remove(reference);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addExtension(ServiceReference<ProviderExtension> reference) {
        matchmaker.add(reference, () -> matchmaker.catalog.addExtension(reference));
    }

    void removeExtension(ServiceReference<ProviderExtension> reference) {
        matchmaker.remove(reference);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addCard(Card card) {
        matchmaker.addCard(card);
    }

    void removeCard(Card card) {
        matchmaker.removeCard(card);
    }

    @Override
    public List<DeviceInfo> devices() {
        return matchmaker.devices().values().stream().map(PublishedDevice::info).toList();
    }

    @Override
    public List<ProviderInfo> providers() {
        return Stream.concat(
                        matchmaker.catalog.providers().reversed().stream().map(this::describe),
                        matchmaker.catalog.extensions().reversed().stream().map(this::describe))
                .sorted(Comparator.comparing(ProviderInfo::name))
                .toList();
    }

    private ProviderInfo describe(Candidate candidate) {
        ProviderManifest manifest = candidate.manifest();
        long bundleId = candidate.provider().bundleId();
        return new ProviderInfo(
                manifest.name(),
                manifest.version().toString(),
                bundleId,
                manifest.pciIds(),
                manifest.firmware().toString(),
                devicesOn(bundleId),
                null);
    }

    private ProviderInfo describe(Addon extension) {
        long bundleId = extension.offer().bundleId();
        return new ProviderInfo(
                extension.name(),
                extension.version().toString(),
                bundleId,
                List.of(),
                Version.emptyVersion.toString(),
                devicesOn(bundleId),
                extension.provider());
    }

    private List<String> devicesOn(long bundleId) {
        return matchmaker.devices().values().stream()
                .filter(published ->
                        published.device.status().source() instanceof Candidate current && current.hasBundle(bundleId))
                .map(PublishedDevice::name)
                .toList();
    }

    @Override
    public void resetLink(String device) {
        find(device).device.resetLink();
    }

    @Override
    public List<QueuePairInfo> queuePairs(String device) {
        return Inspection.queuePairs(find(device).device);
    }

    @Override
    public List<RingView> rings(String device, int queuePair) {
        return Inspection.rings(find(device).device, queuePair);
    }

    @Override
    public SwapReport swap(String device, String provider) {
        return matchmaker.swapThread.call(() -> {
            PublishedDevice published = find(device);
            return swap(published, matchmaker.catalog.named(provider, published.candidate()));
        });
    }

    @Override
    public SwapReport swap(String device, Path jar) {
        return matchmaker.swapThread.call(() -> {
            PublishedDevice published = find(device);
            return ProviderJar.installFor(context, jar, bundle -> {
                List<Candidate> offered = matchmaker.catalog.candidates(published.candidate()).stream()
                        .filter(candidate -> candidate.hasBundle(bundle.getBundleId()))
                        .toList();
                if (offered.isEmpty()) {
                    throw new VerbsException(
                            EINVAL,
                            jar + " started, but registered no provider, and no extension of one that is active");
                }
                return swap(published, offered);
            });
        });
    }

    private SwapReport swap(PublishedDevice published, List<Candidate> candidates) {
        try {
            return matchmaker.swap(published, candidates);
        } catch (VerbsException failure) {
            throw new VerbsException(
                    failure.errno(), published.name() + " was not swapped: " + failure.reason(), failure);
        }
    }

    private PublishedDevice find(String name) {
        PublishedDevice published = matchmaker.devices().get(name);
        if (published == null) {
            throw new VerbsException(
                    ENODEV,
                    "no device is named '" + name + "'; there are "
                            + matchmaker.devices().keySet());
        }
        return published;
    }
}
