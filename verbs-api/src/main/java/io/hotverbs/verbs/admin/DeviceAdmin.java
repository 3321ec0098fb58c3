package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.VerbsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
     * @throws VerbsException {@code ENODEV} for an unknown or lost device, {@code ENOENT} for an unknown provider,
     *     {@code EBUSY} while another request for this device is under way, and
     *     otherwise with the step that failed and why; the old provider then goes on serving
     */
    SwapReport swap(String device, String provider, SwapMode mode);

    /** Makes the swap {@link SwapMode#FOR_REAL}. */
    default SwapReport swap(String device, String provider) {
        return swap(device, provider, SwapMode.FOR_REAL);
    }

    /**
     * Installs a provider bundle beside the others and swaps to it, as {@link #swap(String, String)} does. If the swap
     * fails, the bundle is uninstalled again.
     */
    SwapReport swap(String device, Path jar, SwapMode mode);

    /** Makes the swap {@link SwapMode#FOR_REAL}. */
    default SwapReport swap(String device, Path jar) {
        return swap(device, jar, SwapMode.FOR_REAL);
    }

    /**
     * Changes a modelled card's firmware, and moves its device to the best provider that matches then and can carry what
     * is live on it. If there is none, nothing changes.
     *
     * @param firmware a version as {@link io.hotverbs.verbs.spi.CardIdentity} reads it
     * @throws VerbsException as {@link #swap(String, String, SwapMode)} does; {@code EINVAL} for an unreadable version,
     *     and {@code EOPNOTSUPP} with each provider's reason, or for a card that cannot be flashed from here
     */
    SwapReport flash(String device, String firmware, SwapMode mode);

    /**
     * Swaps back to the provider and extension that the device had before, passing over those that are gone. Each
     * further call goes one further back, up to 100. What the device leaves goes into {@link #quarantine}.
     *
     * @throws VerbsException as {@link #swap(String, String, SwapMode)} does; {@code ENOENT} if there is none
     */
    SwapReport rollBack(String device);

    /**
     * Swaps to a provider, and from then on lets the device have no other. Its extension is held too if that is named. The pin belongs to
     * the device's name, and outlasts its card. It ends if that provider fails on the device.
     *
     * @param provider as for {@link #swap(String, String, SwapMode)}, or null for what the device has
     * @return what it is pinned to, in the form of {@link SwapReport#to}
     */
    String pin(String device, @Nullable String provider);

    /** Takes a device's pin away, if it has one. That moves only a device without a provider. */
    void unpin(String device);

    /**
     * Reads the providers folder and the repository again, and tries each newer jar that is not installed. It matches each
     * card anew that has no provider or whose firmware has changed. A card that no provider can take with its new firmware keeps the one that it has.
     *
     * @return the swaps that were made or tried meanwhile
     */
    List<SwapRecord> rescan();

    /**
     * Says how each provider and extension fares against a card. No code is loaded.
     *
     * @throws VerbsException {@code ENODEV} for an unknown device
     */
    MatchReport match(String device);

    /**
     * Returns the versions that have failed on a device or were rolled back from, by name. Only a swap or a pin that names one of them
     * gives it to a device.
     *
     * @since 1.1
     */
    List<QuarantineInfo> quarantine();

    /**
     * Lets a version be chosen again. That moves only a device without a provider.
     *
     * @param provider {@code NAME:VERSION}, or {@code NAME} for all its versions
     * @return what has left the quarantine
     * @throws VerbsException {@code ENOENT} if no such version is in quarantine
     * @since 1.1
     */
    List<QuarantineInfo> liftQuarantine(String provider);

    /**
     * Returns how much longer a device's provider is on probation, or nothing if it is not. During that time after a swap, stalls and
     * errors that its predecessor did not have roll it back.
     *
     * @throws VerbsException {@code ENODEV} for an unknown device
     * @since 1.1
     */
    Optional<Duration> probation(String device);

    /**
     * Waits until the provider that a device was last given has passed its probation. It returns at once if that is over, or there was none.
     *
     * @throws VerbsException {@code EIO} with the reason if the device has left that provider meanwhile, or queue pairs have failed on it;
     *     {@code ENODEV} for an unknown device, {@code EINTR} if the thread is interrupted
     * @since 1.1
     */
    void awaitProbation(String device);

    /** Returns, for each jar, folder or index of providers that cannot be used, its place and why. */
    List<String> problems();

    /** Returns the last 1,000 swaps of all devices, made or failed, oldest first. Dry runs are not among them. */
    List<SwapRecord> history();

    /**
     * Resets a card's link. Packets that are on their way to it are lost, and its users get {@code PORT_ERR} and then {@code PORT_ACTIVE}.
     *
     * @throws VerbsException {@code ENODEV} for an unknown or lost device, {@code EBUSY} while it has no provider,
     *     {@code EOPNOTSUPP} without {@link Capability#LINK_RESET}
     */
    void resetLink(String device);
}
