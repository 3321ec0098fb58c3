package io.hotverbs.depot;

import aQute.bnd.osgi.resource.ResourceUtils;
import io.hotverbs.core.jars.Checksums;
import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.resource.Resource;

/** A jar, as a folder or an index lists it. {@code checksum} is its SHA-256, unless an index gives none. */
record Listing(Resource resource, URI place, @Nullable String checksum) {

    String origin() {
        return Content.describe(place);
    }

    boolean drivesCards() {
        return Stream.of(Provider.NAMESPACE, ProviderExtension.NAMESPACE)
                .anyMatch(namespace -> !resource.getCapabilities(namespace).isEmpty());
    }

    /** Returns its symbolic name and version. */
    String identity() {
        return ResourceUtils.getIdentity(resource) + " " + ResourceUtils.getVersion(resource);
    }

    /** The very bytes that are checked are installed, whatever happens to the file meanwhile. */
    Bundle install(BundleContext context, JarCheck check) {
        try {
            byte[] jar = Content.of(place, check);
            if (checksum != null) {
                Checksums.require(jar, checksum);
            }
            check.require(jar);
            return context.installBundle(
                    ProviderJar.LOCATION + identity().replace(' ', '/') + "#" + UUID.randomUUID(),
                    new ByteArrayInputStream(jar));
        } catch (IOException | BundleException failure) {
            throw new VerbsException(Errno.EIO, origin() + ": " + Content.explain(failure), failure);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Listing that
                && place.equals(that.place)
                && Objects.equals(checksum, that.checksum)
                && identity().equals(that.identity());
    }

    @Override
    public int hashCode() {
        return place.hashCode();
    }
}
