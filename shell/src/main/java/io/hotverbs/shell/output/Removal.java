package io.hotverbs.shell.output;

/**
 * A card that was pulled.
 *
 * @param removed its name
 */
public record Removal(String removed) {}
