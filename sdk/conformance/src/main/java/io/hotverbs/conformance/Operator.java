package io.hotverbs.conformance;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Does for the kit what no verb can: plugs in cards, and lists them. */
@ConsumerType
public interface Operator {
    /** Plugs in a new card of the same model and provider as the device being checked, for the kit's use alone. */
    SpareCard plugSpare();

    /** Returns the names of the devices that a consumer can find now. */
    List<String> deviceNames();
}
