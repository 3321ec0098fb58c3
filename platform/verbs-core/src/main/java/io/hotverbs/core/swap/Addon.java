package io.hotverbs.core.swap;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Version;
import org.osgi.resource.Resource;

/** An extension, with what its manifest says. */
public record Addon(
        Offer<ProviderExtension> offer,
        String name,
        Version version,
        String provider,
        Formats formats,
        List<String> replaces) {
    static Addon of(Offer<ProviderExtension> offer, Resource bundle) {
        Map<String, Object> attributes = Manifests.onlyCapability(bundle, ProviderExtension.NAMESPACE);
        if (attributes.get(ProviderExtension.NAMESPACE) instanceof String name
                && attributes.get("provider") instanceof String provider) {
            return new Addon(
                    offer,
                    name,
                    Manifests.versionOf(bundle),
                    provider,
                    Formats.of(name, attributes),
                    Manifests.replacedIds(name, attributes));
        }
        throw new VerbsException(Errno.EINVAL, "an extension's capability needs its name and its provider");
    }

    static boolean isDeclaredBy(Resource bundle) {
        return !bundle.getCapabilities(ProviderExtension.NAMESPACE).isEmpty();
    }

    public String id() {
        return name + ":" + version;
    }
}
