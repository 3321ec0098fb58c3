package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.DeviceInfo;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:devices",
        description = "Lists the cards and the provider that drives each.",
        footer = "  verbs:devices --json")
final class DevicesCommand extends VerbsCommand {
    @Override
    List<DeviceInfo> run(Services services) {
        // Scripts call methods by reflection, which the JDK's immutable lists refuse.
        return new ArrayList<>(services.devices().devices());
    }
}
