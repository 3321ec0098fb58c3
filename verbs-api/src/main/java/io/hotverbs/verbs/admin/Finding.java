package io.hotverbs.verbs.admin;

import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check of this host.
 *
 * @param subject what was looked for
 * @param ok whether it is as it should be
 * @param found what there is, and where
 * @param advice what to do about it, or null if nothing is to be done
 */
public record Finding(
        String subject, boolean ok, String found, @Nullable String advice) {}
