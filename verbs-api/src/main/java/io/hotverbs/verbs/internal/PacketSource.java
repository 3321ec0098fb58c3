package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;

/**
 * The receive path of a {@link Link}: a medium that packets come from, or a stage that filters those of another source.
 * It is used under the device's lock.
 */
public interface PacketSource {
    /** Implements {@link Link#receive}. */
    int receive(PacketHandler handler, int limit);

    /** Implements {@link Link#arm}. */
    long arm();
}
