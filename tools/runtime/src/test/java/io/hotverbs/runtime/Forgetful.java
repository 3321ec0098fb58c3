package io.hotverbs.runtime;

import io.hotverbs.embedded.Hotverbs;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Map;

/** A program that embeds a runtime, waits for the end of its input, and returns without closing it. */
final class Forgetful {
    private Forgetful() {}

    public static void main(String[] arguments) throws IOException {
        PrintStream before = System.out;
        var _ = Hotverbs.start(
                Map.of("hotverbs.daemon", "true", "hotverbs.attach", "true", "hotverbs.metrics", "127.0.0.1:0"));
        System.out.println("started");
        System.in.readAllBytes();
        System.out.println(System.out.equals(before) ? "its streams are its own" : "its streams were taken");
    }
}
