package io.hotverbs.verbs.spi;

import java.util.Set;

/**
 * What a card is.
 *
 * @param model the model's name
 * @param pciId the PCI id as lower-case hexadecimal {@code vendor:device}
 * @param firmware the firmware version, up to three numbers joined by dots
 * @param flags the features that the firmware reports
 */
public record CardIdentity(String model, String pciId, String firmware, Set<String> flags) {}
