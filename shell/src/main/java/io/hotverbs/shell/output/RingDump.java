package io.hotverbs.shell.output;

import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.internal.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code verbs:rings} found. */
public record RingDump(String device, int queuePair, List<RingView> rings) implements View {

    private static final int WIDTH = 100;

    @Override
    public String toText() {
        List<String> lines = new ArrayList<>();
        for (RingView ring : rings) {
            wrap(ring.name() + ":", ring.summary(), lines);
            ring.entries().forEach(entry -> wrap("%6s ".formatted(entry.index()), entry.fields(), lines));
        }
        return lines.stream().map(PlainText::of).collect(Collectors.joining("\n"));
    }

    private static void wrap(String label, Map<String, String> fields, List<String> lines) {
        lines.add(label);
        fields.forEach((name, value) -> {
            String field = " " + name + "=" + value;
            lines.add((lines.getLast().length() + field.length() > WIDTH ? " ".repeat(7) : lines.removeLast()) + field);
        });
    }
}
