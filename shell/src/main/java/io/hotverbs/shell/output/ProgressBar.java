package io.hotverbs.shell.output;

import io.hotverbs.traffic.DemoListener;
import io.hotverbs.verbs.internal.PlainText;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;

/** Shows a stream as it runs: notes and swaps as lines, above a bar on a terminal and among progress lines elsewhere. */
public final class ProgressBar implements DemoListener, AutoCloseable {
    private static final int BAR_WIDTH = 30;
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(2);
    private static final String ERASE_LINE = "\r\033[K";

    private final Consumer<String> screen;
    private final boolean terminal;
    private String bar = "";
    private Duration nextLine = LINE_INTERVAL;

    public ProgressBar(Consumer<String> screen, boolean terminal) {
        this.screen = screen;
        this.terminal = terminal;
    }

    @Override
    public synchronized void onNote(String note) {
        draw(PlainText.of(note) + "\n", bar);
    }

    @Override
    public void onSwap(String side, String from, String to, Duration pause) {
        onNote(String.format("  swap  %-8s  %s -> %s  paused %s", side, from, to, Units.time(pause)));
    }

    @Override
    public synchronized void onProgress(double fraction, long bytes, Duration elapsed) {
        double gbPerS = (double) bytes / Math.max(1, elapsed.toNanos());
        String figures = String.format(
                Locale.ROOT, "%3d%%  %s  %s", (int) (fraction * 100), Units.bytes(bytes), Units.rate(gbPerS));
        if (terminal) {
            int filled = Math.clamp(Math.round(fraction * BAR_WIDTH), 0, BAR_WIDTH);
            draw("", "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + figures);
        } else if (elapsed.compareTo(nextLine) >= 0) {
            nextLine = elapsed.plus(LINE_INTERVAL);
            onNote("  " + figures);
        }
    }

    /** Takes the bar away, so that the result or the failure starts on a clean line. */
    @Override
    public synchronized void close() {
        draw("", "");
    }

    private void draw(String linesAbove, String newBar) {
        screen.accept((bar.isEmpty() ? "" : ERASE_LINE) + linesAbove + newBar);
        bar = newBar;
    }
}
