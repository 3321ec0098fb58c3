package io.hotverbs.traffic;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** Follows a demo. It is called from more than one thread. */
@ConsumerType
public interface DemoListener {
    /** Takes a sentence that tells the viewer what is happening. */
    void onNote(String note);

    /** Called about ten times a second, with {@code fraction} from 0 to 1. */
    void onProgress(double fraction, long bytes, Duration elapsed);

    /** Called after each swap; {@code side} is {@code sender} or {@code receiver}. */
    void onSwap(String side, String from, String to, Duration pause);
}
