package io.hotverbs.traffic;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** Follows a stream. */
@ConsumerType
public interface Progress {
    /** Takes a sentence that tells the viewer what is happening. */
    void onNote(String note);

    /** Called about ten times a second, with {@code fraction} from 0 to 1. */
    void onProgress(double fraction, long bytes, Duration elapsed);
}
