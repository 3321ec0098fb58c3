package io.hotverbs.core.swap;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.util.List;
import java.util.Map;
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
}
