package io.hotverbs.core.swap;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import org.osgi.framework.namespace.IdentityNamespace;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.resource.Capability;
import org.osgi.resource.Resource;

/** Reads an installed bundle and an entry of an index alike. */
final class Manifests {
    private Manifests() {}

    static Resource of(Bundle bundle) {
        return bundle.adapt(BundleRevision.class);
    }

    static boolean drivesCards(Bundle bundle) {
        Resource revision = bundle.adapt(BundleRevision.class);
        // Null if it has just been uninstalled.
        return revision != null
                && Stream.of(Provider.NAMESPACE, ProviderExtension.NAMESPACE)
                        .anyMatch(namespace ->
                                !revision.getCapabilities(namespace).isEmpty());
    }

    static Map<String, Object> onlyCapability(Resource bundle, String namespace) {
        List<Capability> found = bundle.getCapabilities(namespace);
        if (found.size() != 1) {
            throw new VerbsException(
                    Errno.EINVAL, "its manifest must have one " + namespace + " capability, and has " + found.size());
        }
        return found.getFirst().getAttributes();
    }

    static Version versionOf(Resource bundle) {
        return Version.valueOf(String.valueOf(identityOf(bundle).get(IdentityNamespace.CAPABILITY_VERSION_ATTRIBUTE)));
    }

    static boolean describes(Resource resource, Bundle bundle) {
        return String.valueOf(identityOf(resource).get(IdentityNamespace.IDENTITY_NAMESPACE))
                        .equals(bundle.getSymbolicName())
                && versionOf(resource).equals(bundle.getVersion());
    }

    private static Map<String, Object> identityOf(Resource bundle) {
        return onlyCapability(bundle, IdentityNamespace.IDENTITY_NAMESPACE);
    }

    /** Returns an attribute's values. An export has no typed lists, so text is split at commas. */
    static List<String> list(Map<String, Object> attributes, String key) {
        Object value = attributes.getOrDefault(key, List.of());
        Stream<?> values = value instanceof List<?> many
                ? many.stream()
                : Stream.of(value.toString().split(","));
        return values.map(item -> item.toString().strip()).toList();
    }

    /** Returns the ids that the attribute {@code replaces} gives to earlier builds of the provider or extension. */
    static List<String> replacedIds(String name, Map<String, Object> attributes) {
        try {
            return list(attributes, "replaces").stream()
                    .map(version -> name + ":" + Version.valueOf(version))
                    .toList();
        } catch (IllegalArgumentException unreadable) {
            throw new VerbsException(
                    Errno.EINVAL, "replaces must list versions, not '" + attributes.get("replaces") + "'", unreadable);
        }
    }
}
