package io.hotverbs.shell.commands;

import picocli.CommandLine.Parameters;

/** A command whose first argument names a device. */
abstract class DeviceCommand extends VerbsCommand {

    @Parameters(index = "0", paramLabel = "DEVICE", description = "The device's name.")
    String device = "";
}
