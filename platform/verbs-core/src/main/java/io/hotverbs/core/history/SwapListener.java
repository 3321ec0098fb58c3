package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;

/** Hears of each swap, on the thread that made it. */
public interface SwapListener {
    void onSwap(SwapRecord swap);
}
