package io.hotverbs.core.swap;

import io.hotverbs.core.device.DriverSource;
import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A provider, with one of its extensions or with none. */
public record Candidate(
        Offer<Provider> provider,
        ProviderManifest manifest,
        @Nullable Addon extension) implements DriverSource {

    Candidate with(@Nullable Addon other) {
        return new Candidate(provider, manifest, other);
    }

    private Stream<Offer<?>> offers() {
        return extension == null ? Stream.of(provider) : Stream.of(provider, extension.offer());
    }

    public List<Long> bundleIds() {
        return offers().map(Offer::bundleId).toList();
    }

    public boolean hasBundle(long bundleId) {
        return bundleIds().contains(bundleId);
    }

    /** Returns whether this is the id of its provider or of its extension. */
    public boolean has(String id) {
        return manifest.id().equals(id) || (extension != null && extension.id().equals(id));
    }

    List<ProviderJar> jars() {
        return offers().<ProviderJar>mapMulti((offer, jars) -> {
                    if (offer instanceof Offer.Jar<?>(ProviderJar jar)) {
                        jars.accept(jar);
                    }
                })
                .toList();
    }

    public boolean needsInstalling() {
        return !jars().isEmpty();
    }

    /** Returns whether it has a higher provider, or else the same with a higher extension. */
    public boolean isNewerThan(Candidate other) {
        return provider.equals(other.provider)
                ? extension != null
                        && (other.extension == null || extension.version().compareTo(other.extension.version()) > 0)
                : manifest.version().compareTo(other.manifest.version()) > 0;
    }

    @Override
    public boolean isWithdrawn() {
        return provider.isWithdrawn() || (extension != null && extension.offer().isWithdrawn());
    }

    @Override
    public String id() {
        return manifest.id() + (extension == null ? "" : "+" + extension.id());
    }

    @Override
    public String whatStopped() {
        return extension == null || provider.isWithdrawn()
                ? "provider " + manifest.id()
                : "extension " + extension.id();
    }

    @Override
    public String writes() {
        return manifest.writes();
    }

    @Override
    public Driver attach(Card card, Host host) {
        Provider service = provider.fetch(manifest.id());
        return extension == null
                ? service.attach(card, host)
                : service.attach(card, host, extension.offer().fetch(extension.id()));
    }
}
