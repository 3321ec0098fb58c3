package io.hotverbs.traffic;

import io.hotverbs.verbs.Gid;

/**
 * A file that has arrived whole.
 *
 * @param file its path on this side
 * @param device the device that carried its end
 */
public record FileResult(
        String file, long bytes, String sha256, double seconds, double gbPerS, String device, Gid peer) {
    public static final int PORT = 7176;
}
