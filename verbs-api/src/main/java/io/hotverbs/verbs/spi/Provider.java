package io.hotverbs.verbs.spi;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.VerbsException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A source of drivers, registered as a service. Its bundle says in the manifest which cards it drives, so that
 * matching loads none of its code:
 *
 * <pre>
 * Provide-Capability: io.hotverbs.provider; io.hotverbs.provider=sim; pci:List&lt;String&gt;="0000:0001";
 *     firmware="[1.0,2.0)"; flags:List&lt;String&gt;="srq"; writes="sim.1"; reads:List&lt;String&gt;="sim.1"
 * </pre>
 *
 * <p>{@code firmware} is a version range and {@code flags} are those the card must have; both may be left out. A {@code pci} of {@code *} stands for any card.
 * {@code writes} and {@code reads} name formats of rings and checkpoints. The provider's version is its bundle's.
 */
@ConsumerType
public interface Provider {
    /** The namespace of the capability, and the attribute that holds the provider's name. */
    String NAMESPACE = "io.hotverbs.provider";

    /** Returns a new driver for a card. Another driver may be running on that card, so this must not touch its link. */
    Driver attach(Card card, Host host);

    /** As {@link #attach(Card, Host)}, with an extension whose manifest names this provider. */
    default Driver attach(Card card, Host host, ProviderExtension extension) {
        throw new VerbsException(EOPNOTSUPP, "the provider takes no extension");
    }
}
