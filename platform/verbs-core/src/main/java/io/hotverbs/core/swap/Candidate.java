package io.hotverbs.core.swap;

import io.hotverbs.core.driver.ApiLevel;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.Optional;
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

    /** Returns the id of its provider, and then that of its extension. */
    public List<String> parts() {
        return extension == null ? List.of(manifest.id()) : List.of(manifest.id(), extension.id());
    }

    public List<String> partsNotIn(Candidate other) {
        return parts().stream().filter(part -> !other.has(part)).toList();
    }

    @Override
    public boolean reads(DriverSource writer) {
        return writer instanceof Candidate that
                && manifest.reads().contains(that.writes())
                && objectionToPartsOf(that).isEmpty();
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
    public ApiLevel apiLevel() {
        return provider.imports().apiLevel();
    }

    /** Returns why its bundles cannot run, or cannot run together. */
    Optional<String> objectionToItsImports() {
        Imports own = provider.imports();
        if (extension == null || !own.missing().isEmpty()) {
            return own.objection(manifest.id());
        }
        Imports theirs = extension.offer().imports();
        boolean clash = own.transport() != null
                && theirs.transport() != null
                && !own.transport().equals(theirs.transport());
        return theirs.objection(extension.id())
                .or(() -> clash
                        ? Optional.of(extension.id() + " is built on another transport than " + manifest.id())
                        : Optional.empty());
    }

    /** Returns why its transport or its extension cannot read the parts of a checkpoint that those of {@code writer} wrote. */
    Optional<String> objectionToPartsOf(Candidate writer) {
        Imports.Transport ours = provider.imports().transport();
        Imports.Transport theirs = writer.provider.imports().transport();
        Optional<String> ofTransport = ours == null || theirs == null
                ? Optional.empty()
                : ours.formats()
                        .objectionTo(theirs.formats(), "the transport " + ours.version() + " of " + manifest.id());
        Addon earlier = writer.extension;
        return extension == null || earlier == null || !extension.name().equals(earlier.name())
                ? ofTransport
                : ofTransport.or(() -> extension.formats().objectionTo(earlier.formats(), extension.id()));
    }

    @Override
    public Driver attach(Card card, Host host) {
        Provider service = provider.fetch(manifest.id());
        return extension == null
                ? service.attach(card, host)
                : service.attach(card, host, extension.offer().fetch(extension.id()));
    }
}
