package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** The service that plugs and pulls modelled cards, by writing their configurations. It is thread-safe. */
@ProviderType
public interface CardAdmin {
    /** The factory PID under which Configuration Admin holds one configuration per card. */
    String FACTORY_PID = "io.hotverbs.card";

    /**
     * Plugs in a card. When this returns the card is listed and, if a provider matches, its {@link Device} is registered.
     *
     * @throws VerbsException {@code EINVAL} naming a bad setting; {@code EEXIST} if the name or address is taken; on the udp link, {@code EADDRINUSE} or {@code EADDRNOTAVAIL}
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

    /**
     * Loses one packet: number {@code occurrence}, from 1, of those with this {@linkplain PacketInfo#name name} that the card
     * sends or receives from now on. Several losses can wait at once.
     *
     * @throws VerbsException {@code ENODEV} if no modelled card has this name; {@code EINVAL} listing the packets' names
     */
    void dropPacket(String name, String packet, int occurrence);

    /**
     * Forgets the losses of {@link #dropPacket} that have not happened.
     *
     * @throws VerbsException {@code ENODEV} if no modelled card has this name
     */
    void clearDrops(String name);

    /**
     * Starts to record the packets at a card's port, which slows it. A card's random faults strike after they have passed.
     *
     * @throws VerbsException {@code ENODEV} if no modelled card has this name
     */
    Recording record(String name);

    /**
     * Writes the packets at a RoCE card's port to a pcap file, until {@link #stopCapture} or until the card is pulled. That slows the card.
     *
     * @throws VerbsException {@code ENODEV} if no modelled card has this name; {@code EEXIST} if the file holds something other than a capture;
     *     {@code EBUSY} if the card is being captured already; {@code EOPNOTSUPP} for an hfi1
     */
    void startCapture(String name, Path file);

    /**
     * Ends a capture, and returns how many packets it has.
     *
     * @throws VerbsException {@code ENOENT} if there is none; {@code EIO} if it could not all be written
     */
    long stopCapture(String name);
}
