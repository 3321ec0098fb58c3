package io.hotverbs.shell.output;

import io.hotverbs.verbs.internal.PlainText;
import org.jspecify.annotations.Nullable;

/** How the background traffic is doing. */
public record TrafficStatus(
        boolean running, @Nullable String device, @Nullable String peer, long messages) implements View {
    @Override
    public String toText() {
        return device == null
                ? "No traffic is running; verbs:traffic DEVICE starts some"
                : PlainText.of("Traffic between " + device + " and " + peer + (running ? " is running" : " has died")
                        + (messages == 0 ? "" : ": " + Units.count(messages) + " messages checked")
                        + (running
                                ? "; see verbs:top, and end it with verbs:traffic --stop"
                                : "; verbs:traffic --stop says why"));
    }
}
