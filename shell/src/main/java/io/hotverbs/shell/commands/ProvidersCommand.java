package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.ProviderInfo;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:providers",
        description = "Lists the active providers and the devices that each drives.",
        footer = "  verbs:providers --json")
final class ProvidersCommand extends VerbsCommand {
    @Override
    List<ProviderInfo> run(Services services) {
        return new ArrayList<>(services.devices().providers());
    }
}
