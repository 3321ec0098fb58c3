package io.hotverbs.verbs.spi;

import java.util.Set;
import java.util.stream.Stream;

/**
 * What a card is.
 *
 * @param model the model's name
 * @param pciId the PCI id as lower-case hexadecimal {@code vendor:device}
 * @param firmware the firmware version, up to three numbers joined by dots
 * @param flags the features that the firmware reports
 */
public record CardIdentity(String model, String pciId, String firmware, Set<String> flags) {

    /** Returns the firmware version as drivers report it ({@code fw_ver}): 16 bits for each of its three numbers. */
    public long packedFirmware() {
        return Stream.of((firmware + ".0.0").split("\\.", -1))
                .limit(3)
                .mapToLong(Long::parseLong)
                .reduce(0, (packed, part) -> (packed << 16) | (part & 0xffff));
    }
}
