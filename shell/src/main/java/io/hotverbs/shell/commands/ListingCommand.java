package io.hotverbs.shell.commands;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that lists something of all devices, or of the one that is named. */
abstract class ListingCommand extends VerbsCommand {
    @Parameters(arity = "0..1", paramLabel = "DEVICE", description = "Only this device's (default: all).")
    @Nullable
    String device;
}
