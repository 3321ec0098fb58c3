package io.hotverbs.shell.output;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A view that is drawn again and again in one place on a terminal. It changes no mode, so nothing is left to undo if the process is killed. */
public final class LiveView implements AutoCloseable {
    private static final String CLEAR_BELOW = "\033[J";
    private static final String CLEAR_RIGHT = "\033[K";

    private final Consumer<String> screen;
    private int height;

    public LiveView(Consumer<String> screen) {
        this.screen = screen;
    }

    /** What does not fit is cut off, since the cursor could not get back over lines that have wrapped or scrolled. */
    public void draw(Top view, int lines) {
        List<String> rows = (view.toText(lines - 3) + "\n\nCtrl-C ends it.")
                .lines()
                .limit(Math.max(1, lines - 1))
                .map(row -> row.substring(0, Math.min(row.length(), view.columns() - 1)))
                .toList();
        screen.accept(toTop()
                + rows.stream().map(row -> row + CLEAR_RIGHT + "\n").collect(Collectors.joining())
                + CLEAR_BELOW);
        height = rows.size();
    }

    private String toTop() {
        return height == 0 ? "" : "\r\033[" + height + "A";
    }

    @Override
    public void close() {
        if (height > 0) {
            screen.accept(toTop() + CLEAR_BELOW);
        }
    }
}
