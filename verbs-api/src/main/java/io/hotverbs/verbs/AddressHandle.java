package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/** The way to a device or a multicast group, for datagrams ({@code ibv_ah}). It leads to the card that had the address when it was made; if that is replaced, make a new one. */
@ProviderType
public interface AddressHandle extends AutoCloseable {
    /** Returns the address that it leads to. */
    Gid destination();

    /** Frees the handle. A request that names it and has not left yet fails. */
    @Override
    void close();
}
