package io.hotverbs.shell.output;

import java.util.List;

/** The list of commands. */
public record Manual(List<Entry> commands) implements View {
    public record Entry(String name, String description, String example) {}

    @Override
    public String toText() {
        var table = new Table();
        commands.forEach(
                command -> table.row(command.name(), command.description().replaceFirst("\\. .*", ".")));
        return table + "\n\nverbs:help COMMAND has the flags and an example. Each command takes --json.";
    }
}
