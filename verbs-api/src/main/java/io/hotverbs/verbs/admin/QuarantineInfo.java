package io.hotverbs.verbs.admin;

import java.time.Instant;

/**
 * A version of a provider or extension that no device is given unless somebody names it.
 *
 * @param provider its {@code NAME:VERSION}
 * @param since when it was put in quarantine
 * @param reason why, in words
 * @since 1.1
 */
public record QuarantineInfo(String provider, Instant since, String reason) {}
