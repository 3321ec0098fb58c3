package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;

/** A service of this bundle that hears of each swap. */
public interface SwapListener {
    void onSwap(SwapRecord swap);
}
