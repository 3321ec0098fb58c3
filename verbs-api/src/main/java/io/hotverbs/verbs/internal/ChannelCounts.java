package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.Device;
import java.util.concurrent.atomic.AtomicLong;

/** What the byte channels of all consumers count on one device, for the metrics. A channel within a process counts at both its ends. */
public final class ChannelCounts {
    /** The core's devices implement it. */
    public interface Keeper {
        ChannelCounts channelCounts();
    }

    /** Those whose connection is on this device, or was there last. */
    public final AtomicLong open = new AtomicLong();

    public final AtomicLong opened = new AtomicLong();

    /** Connections that have taken the place of a broken one. */
    public final AtomicLong resumed = new AtomicLong();

    /** An application's wrapper around a device is not counted. */
    public static ChannelCounts of(Device device) {
        return device instanceof Keeper keeper ? keeper.channelCounts() : new ChannelCounts();
    }
}
