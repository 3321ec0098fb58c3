package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;
import org.osgi.framework.VersionRange;

/**
 * What a provider's {@code Provide-Capability} says.
 *
 * @param replaces the ids of the earlier builds that it stands in for
 */
public record ProviderManifest(
        String name,
        Version version,
        List<String> pciIds,
        VersionRange firmware,
        List<String> flags,
        String writes,
        List<String> reads,
        List<String> replaces) {
    /** Reads the capability, or throws {@code EINVAL} naming what is wrong with it. */
    static ProviderManifest of(org.osgi.resource.Resource bundle) {
        return of(Manifests.onlyCapability(bundle, Provider.NAMESPACE), Manifests.versionOf(bundle));
    }

    static ProviderManifest of(Map<String, Object> attributes, Version version) {
        String name = required(attributes, Provider.NAMESPACE).getFirst();
        return new ProviderManifest(
                name,
                version,
                required(attributes, "pci").stream()
                        .map(id -> id.toLowerCase(Locale.ROOT))
                        .toList(),
                range(attributes.getOrDefault("firmware", "0").toString()),
                Manifests.list(attributes, "flags"),
                required(attributes, "writes").getFirst(),
                required(attributes, "reads"),
                Manifests.replacedIds(name, attributes));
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
        List<String> values = Manifests.list(attributes, key);
        if (values.isEmpty()) {
            throw new VerbsException(EINVAL, "the provider's capability lacks the attribute " + key);
        }
        return values;
    }

    public String id() {
        return name + ":" + version;
    }

    /** Returns why this provider cannot take a card whose state has this format, or nothing if it can. */
    public Optional<String> objectionTo(CardIdentity card, @Nullable String format) {
        if (!drives(card)) {
            return Optional.of(
                    isOfItsKind(card)
                            ? id() + " drives the PCI ids " + pciIds + ", and the card is " + card.pciId()
                            : id() + " drives only " + (flags.contains(CardIdentity.HARDWARE) ? "real" : "modelled")
                                    + " cards");
        }
        if (!firmware.includes(Version.valueOf(card.firmware()))) {
            return Optional.of(id() + " needs firmware " + firmwareInWords() + ", and the card has " + card.firmware());
        }
        if (!card.flags().containsAll(flags)) {
            return Optional.of(id() + " needs the firmware flags " + flags + ", and the card has " + card.flags());
        }
        if (format != null && !reads.contains(format)) {
            return Optional.of(id() + " reads the formats " + reads + ", and the device's state is in " + format);
        }
        return Optional.empty();
    }

    boolean drives(CardIdentity card) {
        return isOfItsKind(card) && (pciIds.contains(card.pciId()) || pciIds.contains("*"));
    }

    /** A model has the PCI id of the card that it stands for. */
    private boolean isOfItsKind(CardIdentity card) {
        return flags.contains(CardIdentity.HARDWARE) == card.flags().contains(CardIdentity.HARDWARE);
    }

    String needs() {
        return "PCI id " + String.join(" or ", pciIds)
                + (firmware.equals(VersionRange.valueOf("0")) ? "" : ", firmware " + firmwareInWords())
                + (flags.isEmpty() ? "" : ", flags " + String.join(" ", flags))
                + ", state in " + String.join(" or ", reads);
    }

    private String firmwareInWords() {
        return firmware + (firmware.getRight() == null ? " or later" : "");
    }
}
