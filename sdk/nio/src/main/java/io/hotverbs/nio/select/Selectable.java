package io.hotverbs.nio.select;

import io.hotverbs.channel.internal.PolledChannel;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** A channel as a {@link MixedSelector} sees it. The selector watches a channel of the JDK for it until it has a byte channel. */
public interface Selectable {
    SelectableChannel jdkChannel();

    /** Once this is not null, it does not change. */
    default @Nullable PolledChannel byteChannel() {
        return null;
    }

    /** Returns for which of the operations the JDK's channel is to be watched now. */
    default int jdkOps(int interestOps) {
        return interestOps;
    }

    /** Returns which of the operations are ready, given those that the watched channel is ready for. */
    default int readyOps(int interestOps, int watchedOps) {
        return watchedOps;
    }

    /** Returns those to be told when any of these answers may have changed, or null if none ever does. */
    default @Nullable Observers observers() {
        return null;
    }
}
