package io.hotverbs.core.monitor;

import io.hotverbs.verbs.admin.DeviceInfo;
import java.util.List;
import java.util.Optional;

/** The service from which JMX and the metrics read. It is thread-safe, and holds up no traffic. */
public interface Monitor {
    /** Returns every card by name. A real one that has vanished is listed as lost, until it is back or the operator rescans. */
    List<DeviceInfo> devices();

    /** Returns the modelled cards that were pulled while a consumer had them open, as lost, until they are back or the operator rescans. */
    List<DeviceInfo> pulledInUse();

    /** Returns nothing for a card that is gone. It waits for a swap of that device. */
    Optional<Reading> read(String device);
}
