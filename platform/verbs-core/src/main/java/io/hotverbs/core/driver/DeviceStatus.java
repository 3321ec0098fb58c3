package io.hotverbs.core.driver;

import io.hotverbs.verbs.DeviceState;
import org.jspecify.annotations.Nullable;

/** A device's state, with the source of its driver while it is active, and the reason while it is not. */
public record DeviceStatus(
        DeviceState state,
        @Nullable DriverSource source,
        @Nullable String reason) {}
