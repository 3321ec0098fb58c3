package io.hotverbs.verbs.admin;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A swap that was made or tried. Event Admin gets each under {@link #DONE_TOPIC} or {@link #FAILED_TOPIC}, with this
 * record as the property {@code record}. Flight Recorder gets it as the event {@code io.hotverbs.Swap}.
 *
 * @param time when it ended
 * @param device the device's name
 * @param cause why it was begun
 * @param from the provider before, as in {@link SwapReport#from}
 * @param to the provider after; for a failure, what was asked for
 * @param pause how long the gate was closed; zero for a failure
 * @param failure why it failed, or null
 */
public record SwapRecord(
        Instant time,
        String device,
        Cause cause,
        @Nullable String from,
        String to,
        Duration pause,
        @Nullable String failure) {
    /** The topic of swaps that were made. */
    public static final String DONE_TOPIC = "io/hotverbs/swap/DONE";

    /** The topic of swaps that failed. */
    public static final String FAILED_TOPIC = "io/hotverbs/swap/FAILED";

    /** What begins a swap. Later releases may add more. */
    public enum Cause {
        /** The card had never had a provider. */
        FIRST_MATCH,
        /** The device was parked. */
        RESUME,
        /** A provider or extension became available. */
        ARRIVAL,
        /** {@link DeviceAdmin#swap}. */
        REQUEST,
        /** {@link DeviceAdmin#rollBack}. */
        ROLLBACK,
        /** {@link DeviceAdmin#pin}. */
        PIN,
        /** The card's firmware changed. */
        FIRMWARE,
        /**
         * Not a swap: the provider that {@code from} and {@code to} name has failed in service, as {@code failure} says.
         *
         * @since 1.1
         */
        FAULT,
        /**
         * The provider had failed in service.
         *
         * @since 1.1
         */
        RECOVERY
    }
}
