package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

@Name("io.hotverbs.Swap")
@Label("Provider Swap")
@Category("Hotverbs")
@StackTrace(false)
final class SwapEvent extends Event {
    String device;
    String cause;

    @Nullable
    String from;

    String to;

    @Timespan
    long pause;

    @Nullable
    String failure;

    SwapEvent(SwapRecord swap) {
        device = swap.device();
        cause = swap.cause().name();
        from = swap.from();
        to = swap.to();
        pause = swap.pause().toNanos();
        failure = swap.failure();
    }
}
