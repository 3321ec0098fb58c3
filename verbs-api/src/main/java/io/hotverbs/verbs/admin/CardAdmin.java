package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import org.osgi.annotation.versioning.ProviderType;

/** The service that plugs and pulls modelled cards, by writing their configurations. It is thread-safe. */
@ProviderType
public interface CardAdmin {
    /** The factory PID under which Configuration Admin holds one configuration per card. */
    String FACTORY_PID = "io.hotverbs.card";

    /**
     * Plugs in a card. When this returns the card is listed and, if a provider matches, its {@link Device} is registered.
     *
     * @throws VerbsException {@code EINVAL} naming a bad setting; {@code EEXIST} if the name or address is taken
     */
    void plug(CardSpec card);

    /**
     * Pulls a card out. When this returns its device is lost and unregistered.
     *
     * @throws VerbsException {@code ENODEV} if no modelled card has this name
     */
    void unplug(String name);

    /**
     * Takes a card's link down or brings it back, as if by its cable. While it is down, packets both ways are lost.
     *
     * @throws VerbsException {@code ENODEV} if no modelled card has this name
     */
    void setLinkUp(String name, boolean up);
}
