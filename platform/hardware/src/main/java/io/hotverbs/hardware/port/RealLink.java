package io.hotverbs.hardware.port;

import io.hotverbs.hardware.ffi.Watch;
import io.hotverbs.verbs.spi.Link;

/** What the link of a real card adds for its provider. */
public interface RealLink extends Link {
    Port port();

    /** Starts to interrupt the device whenever a descriptor can be read. */
    Watch watch(String purpose, int descriptor);

    void onAddressesChanged();

    /** Has the card pulled, and plugged in again if it comes back. */
    void onFatalError();
}
