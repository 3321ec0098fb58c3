package io.hotverbs.core.swap;

import io.hotverbs.core.device.DriverSource;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import org.jspecify.annotations.Nullable;

/** A registered provider, with one of its extensions or with none. */
public record Candidate(
        Offer<Provider> provider,
        ProviderManifest manifest,
        @Nullable Addon extension) implements DriverSource {

    Candidate with(@Nullable Addon other) {
        return new Candidate(provider, manifest, other);
    }

    public boolean hasBundle(long bundleId) {
        return provider.bundleId() == bundleId
                || (extension != null && extension.offer().bundleId() == bundleId);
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
