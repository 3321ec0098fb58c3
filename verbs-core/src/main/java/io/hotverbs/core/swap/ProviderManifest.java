package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import org.osgi.framework.VersionRange;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;

/** What a provider's {@code Provide-Capability} says. */
public record ProviderManifest(
        String name,
        Version version,
        List<String> pciIds,
        VersionRange firmware,
        List<String> flags,
        String writes,
        List<String> reads) {
    /** Reads the capability, or throws {@code EINVAL} naming what is wrong with it. */
    public static ProviderManifest of(Bundle bundle) {
        List<BundleCapability> capabilities =
                bundle.adapt(BundleRevision.class).getDeclaredCapabilities(Provider.NAMESPACE);
        if (capabilities.size() != 1) {
            throw new VerbsException(
                    EINVAL,
                    "a provider's manifest has one " + Provider.NAMESPACE + " capability, and this has "
                            + capabilities.size());
        }
        return of(capabilities.getFirst().getAttributes(), bundle.getVersion());
    }

    static ProviderManifest of(Map<String, Object> attributes, Version version) {
        return new ProviderManifest(
                required(attributes, Provider.NAMESPACE).getFirst(),
                version,
                required(attributes, "pci").stream()
                        .map(id -> id.toLowerCase(Locale.ROOT))
                        .toList(),
                range(attributes.getOrDefault("firmware", "0").toString()),
                list(attributes, "flags"),
                required(attributes, "writes").getFirst(),
                required(attributes, "reads"));
    }

    private static VersionRange range(String text) {
        try {
            return VersionRange.valueOf(text);
        } catch (IllegalArgumentException unreadable) {
            throw new VerbsException(
                    EINVAL, "the provider's firmware must be a version range, not '" + text + "'", unreadable);
        }
    }

    private static List<String> required(Map<String, Object> attributes, String key) {
        List<String> values = list(attributes, key);
        if (values.isEmpty()) {
            throw new VerbsException(EINVAL, "the provider's capability lacks the attribute " + key);
        }
        return values;
    }

    private static List<String> list(Map<String, Object> attributes, String key) {
        Object value = attributes.getOrDefault(key, List.of());
        Stream<?> values = value instanceof List<?> many ? many.stream() : Stream.of(value);
        return values.map(item -> item.toString().strip()).toList();
    }

    public String id() {
        return name + ":" + version;
    }

    /** Returns why this provider cannot take a card whose state has this format, or nothing if it can. */
    public Optional<String> objectionTo(CardIdentity card, @Nullable String format) {
        if (!pciIds.contains(card.pciId())) {
            return Optional.of(id() + " drives the PCI ids " + pciIds + ", and the card is " + card.pciId());
        }
        if (!firmware.includes(Version.valueOf(card.firmware()))) {
            return Optional.of(id() + " needs firmware " + firmware + ", and the card has " + card.firmware());
        }
        if (!card.flags().containsAll(flags)) {
            return Optional.of(id() + " needs the firmware flags " + flags + ", and the card has " + card.flags());
        }
        if (format != null && !reads.contains(format)) {
            return Optional.of(id() + " reads the formats " + reads + ", and the device's state is in " + format);
        }
        return Optional.empty();
    }
}
