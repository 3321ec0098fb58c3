package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;

/** A registered extension, with what its manifest says. */
public record Addon(Offer<ProviderExtension> offer, String name, Version version, String provider) {

    static Addon of(Offer<ProviderExtension> offer, Bundle bundle) {
        List<BundleCapability> capabilities = capabilitiesOf(bundle);
        Map<String, Object> attributes =
                capabilities.size() == 1 ? capabilities.getFirst().getAttributes() : Map.of();
        if (attributes.get(ProviderExtension.NAMESPACE) instanceof String name
                && attributes.get("provider") instanceof String provider) {
            return new Addon(offer, name, bundle.getVersion(), provider);
        }
        throw new VerbsException(
                EINVAL,
                "an extension's manifest has one " + ProviderExtension.NAMESPACE
                        + " capability, with its name and its provider");
    }

    public static boolean isDeclaredBy(Bundle bundle) {
        return !capabilitiesOf(bundle).isEmpty();
    }

    private static List<BundleCapability> capabilitiesOf(Bundle bundle) {
        return bundle.adapt(BundleRevision.class).getDeclaredCapabilities(ProviderExtension.NAMESPACE);
    }

    public String id() {
        return name + ":" + version;
    }
}
