package io.hotverbs.shell.output;

/** What a command has done to a device, where there is no more to say. */
public record Notice(String device, String outcome) {}
