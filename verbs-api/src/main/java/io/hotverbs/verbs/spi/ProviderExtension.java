package io.hotverbs.verbs.spi;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that adds a protocol to a provider, from a bundle of its own. A provider with its extension is one
 * candidate for a card, so another version of either is an ordinary swap. The bundle's manifest names both:
 *
 * <pre>
 * Provide-Capability: io.hotverbs.extension; io.hotverbs.extension=tidrdma; provider=hfi1
 * </pre>
 *
 * <p>What the extension can do is agreed between it and the provider, in an interface that extends this one.
 */
@ConsumerType
public interface ProviderExtension {

    /** The namespace of the capability, and the attribute that holds the extension's name. */
    String NAMESPACE = "io.hotverbs.extension";
}
