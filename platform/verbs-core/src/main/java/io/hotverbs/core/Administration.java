package io.hotverbs.core;

import io.hotverbs.core.swap.Addon;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.swap.Demands;
import io.hotverbs.core.swap.Offer;
import io.hotverbs.core.swap.ProviderManifest;
import io.hotverbs.core.swap.Verdicts;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.spi.CardIdentity;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/** The operator's service. */
final class Administration implements DeviceAdmin {
    private final Matchmaker matchmaker;
    private final Mover mover;
    private final Catalog catalog;
    private final Requests requests;

    Administration(Matchmaker matchmaker, Mover mover) {
        this.matchmaker = matchmaker;
        this.mover = mover;
        this.catalog = mover.catalog;
        this.requests = new Requests(matchmaker, mover);
    }

    @Override
    public List<DeviceInfo> devices() {
        return matchmaker.devices().stream()
                .map(published -> published.info(mover.pins.of(published.name())))
                .toList();
    }

    @Override
    public List<ProviderInfo> providers() {
        return Stream.concat(
                        catalog.providers().reversed().stream().map(this::describe),
                        catalog.extensions().reversed().stream().map(this::describe))
                .filter(provider -> provider.bundleId() != Offer.NOT_INSTALLED)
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
        return matchmaker.devices().stream()
                .filter(published ->
                        published.device.status().source() instanceof Candidate current && current.hasBundle(bundleId))
                .map(PublishedDevice::name)
                .toList();
    }

    @Override
    public MatchReport match(String device) {
        PublishedDevice published = matchmaker.find(device);
        Demands demands = mover.demandsOf(published);
        CardIdentity card = demands.card();
        Candidate current = published.device.status().source() instanceof Candidate source ? source : null;
        return new MatchReport(
                device,
                card.pciId(),
                card.firmware(),
                card.flags().stream().sorted().toList(),
                demands.format(),
                mover.pins.of(device),
                Verdicts.of(catalog, demands, current, published.lineage.failures),
                problems());
    }

    @Override
    public List<String> problems() {
        return Stream.concat(
                        matchmaker.jarSources.stream().flatMap(source -> source.problems().stream()),
                        catalog.problems().stream())
                .toList();
    }

    @Override
    public List<QueuePairInfo> queuePairs(String device) {
        return matchmaker.find(device).device.queuePairs();
    }

    @Override
    public List<RingView> rings(String device, int queuePair) {
        return matchmaker.find(device).device.rings(queuePair);
    }

    @Override
    public void resetLink(String device) {
        matchmaker.find(device).device.resetLink();
    }

    @Override
    public SwapReport swap(String device, String provider, SwapMode mode) {
        return requests.swap(device, provider, mode);
    }

    @Override
    public SwapReport swap(String device, Path jar, SwapMode mode) {
        return requests.swap(device, jar, mode);
    }

    @Override
    public SwapReport flash(String device, String firmware, SwapMode mode) {
        return requests.flash(device, firmware, mode);
    }

    @Override
    public SwapReport rollBack(String device) {
        return requests.rollBack(device);
    }

    @Override
    public String pin(String device, @Nullable String provider) {
        return requests.pin(device, provider);
    }

    @Override
    public void unpin(String device) {
        requests.unpin(device);
    }

    @Override
    public List<SwapRecord> rescan() {
        return requests.rescan();
    }

    @Override
    public List<SwapRecord> history() {
        return mover.history.records();
    }
}
