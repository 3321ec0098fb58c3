package io.hotverbs.traffic;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** Follows a demo. It is called from more than one thread. */
@ConsumerType
public interface DemoListener extends Progress {

    /** Called after each swap; {@code side} is {@code sender} or {@code receiver}. */
    void onSwap(String side, String from, String to, Duration pause);
}
