package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.VerbsException;
import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The service that shows which provider drives which card, and changes it. It is thread-safe. */
@ProviderType
public interface DeviceAdmin {
    /** Returns a snapshot of every card, by name, including those that no provider matches. */
    List<DeviceInfo> devices();

    /** Returns a snapshot of the active providers, by name and then version. */
    List<ProviderInfo> providers();

    /**
     * Returns a snapshot of a device's queue pairs, whoever made them, oldest first.
     *
     * @throws VerbsException {@code ENODEV} for an unknown or lost device
     */
    List<QueuePairInfo> queuePairs(String device);

    /**
     * Returns the newest entries of the rings and doorbells that a queue pair uses, decoded. Traffic waits meanwhile.
     *
     * @throws VerbsException {@code ENODEV} for an unknown or lost device, {@code ENOENT} for an unknown queue pair,
     *     {@code EBUSY} while the device is parked, {@code EOPNOTSUPP} if its provider has no such rings
     */
    List<RingView> rings(String device, int queuePair);

    /**
     * Moves a device to another provider under whatever traffic it carries, and returns when that is done. Swaps run
     * one at a time. Naming the current provider is allowed, and goes through every step.
     *
     * @param provider {@code NAME} for the highest version that matches the card, or {@code NAME:VERSION}. It keeps
     *     the extension that the device has. Naming an extension keeps the provider
     * @throws VerbsException {@code ENODEV} for an unknown or lost device, {@code ENOENT} for an unknown provider, and
     *     otherwise with the step that failed and why; the old provider then goes on serving
     */
    SwapReport swap(String device, String provider);

    /**
     * Installs a provider bundle beside the others and swaps to it, as {@link #swap(String, String)} does. If the swap
     * fails, the bundle is uninstalled again.
     */
    SwapReport swap(String device, Path jar);

    /**
     * Resets a card's link. Packets that are on their way to it are lost, and its users get {@code PORT_ERR} and then {@code PORT_ACTIVE}.
     *
     * @throws VerbsException {@code ENODEV} for an unknown or lost device, {@code EOPNOTSUPP} without {@link Capability#LINK_RESET}
     */
    void resetLink(String device);
}
