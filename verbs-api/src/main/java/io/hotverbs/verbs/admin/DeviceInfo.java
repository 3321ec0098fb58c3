package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Gid;
import org.jspecify.annotations.Nullable;

/**
 * A card and its provider at one moment.
 *
 * @param name the device's name
 * @param model the card's model
 * @param firmware the card's firmware version
 * @param link the kind of link: {@code local} or {@code shm}
 * @param gid the card's address
 * @param state what the device is doing
 * @param provider the provider's name, or null while there is none
 * @param providerVersion the provider's version, or null while there is none
 * @param extension the provider's extension as {@code NAME:VERSION}, or null while there is none
 * @param pinnedTo the only provider that it may have, as {@link DeviceAdmin#pin} returned it; or null
 * @param reason why the device is not active, or null when it is
 */
public record DeviceInfo(
        String name,
        String model,
        String firmware,
        String link,
        Gid gid,
        DeviceState state,
        @Nullable String provider,
        @Nullable String providerVersion,
        @Nullable String extension,
        @Nullable String pinnedTo,
        @Nullable String reason) {}
