package io.hotverbs.provider.hip08.abi;

import io.hotverbs.verbs.Limit;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What the kernel says about a device.
 *
 * @param firmware three 16-bit numbers, the first in bits 47:32
 * @param cqeBytes the size of a completion, or 0 for the usual one
 * @param sharedBuffers the most buffers in a receive of a shared queue
 */
public record DeviceAttributes(
        int hardwareVersion,
        long firmware,
        int cqeBytes,
        int sharedBuffers,
        Set<Feature> features,
        Map<Limit, Long> limits) {

    public static final int HIP08 = 0x100;

    public long limit(Limit limit) {
        return limits.getOrDefault(limit, 0L);
    }

    /** Returns the version as {@code ibv_devinfo} prints it. */
    public String firmwareText() {
        return String.format(
                Locale.ROOT, "%d.%d.%03d", (firmware >>> 32) & 0xffff, (firmware >>> 16) & 0xffff, firmware & 0xffff);
    }
}
