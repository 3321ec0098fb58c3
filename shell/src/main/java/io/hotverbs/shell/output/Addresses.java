package io.hotverbs.shell.output;

import io.hotverbs.verbs.admin.GidInfo;
import java.util.List;

/** What {@code verbs:gid} found. */
public record Addresses(String device, List<GidInfo> gids) implements View {
    @Override
    public String toText() {
        Table table = new Table().row("INDEX", "ADDRESS", "TYPE", "");
        gids.forEach(slot -> table.row(slot.index(), slot.gid(), slot.type(), slot.chosen() ? "in use" : ""));
        return table.toString();
    }
}
