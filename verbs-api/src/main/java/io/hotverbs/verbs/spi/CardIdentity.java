package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a card is.
 *
 * @param model the model's name
 * @param pciId the PCI id as lower-case hexadecimal {@code vendor:device}
 * @param firmware the firmware version: up to three numbers joined by dots. It may be given as tools print it, such as
 *     {@code v1.25} or {@code 16.35.2000 (MT_0000000080)}
 * @param flags the features that the firmware reports
 */
public record CardIdentity(String model, String pciId, String firmware, Set<String> flags) {
    /** The flag of a real card. A provider drives either such cards, if its manifest asks for the flag, or modelled ones. */
    public static final String HARDWARE = "hardware";

    private static final Pattern FIRMWARE =
            Pattern.compile("\\s*[vV]?(\\d{1,9}(?:\\.\\d{1,9}){0,2})(?:\\s*\\([^()]*\\))?\\s*");

    /**
     * Keeps only the numbers of the firmware.
     *
     * @throws VerbsException {@code EINVAL} if it is no version
     */
    public CardIdentity {
        Matcher version = FIRMWARE.matcher(firmware);
        if (!version.matches()) {
            throw new VerbsException(
                    Errno.EINVAL,
                    "firmware must be up to three numbers joined by dots, such as 1.27.0, not '" + firmware + "'");
        }
        firmware = version.group(1);
    }

    /** Returns the same card with other firmware. */
    public CardIdentity withFirmware(String version) {
        return new CardIdentity(model, pciId, version, flags);
    }

    /** Returns the firmware version as drivers report it ({@code fw_ver}): 16 bits for each of its three numbers. */
    public long packedFirmware() {
        return Stream.of((firmware + ".0.0").split("\\.", -1))
                .limit(3)
                .mapToLong(Long::parseLong)
                .reduce(0, (packed, part) -> (packed << 16) | (part & 0xffff));
    }
}
