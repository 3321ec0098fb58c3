package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.file.Source;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A source that does something once, when half of it has been taken. */
final class Halved implements Source {
    private final Source source;
    private @Nullable Runnable atHalf;

    Halved(Source source, Runnable atHalf) {
        this.source = source;
        this.atHalf = atHalf;
    }

    @Override
    public boolean fill(ByteBuffer buffer) {
        if (atHalf != null && source.fraction() >= 0.5) {
            atHalf.run();
            atHalf = null;
        }
        // Even a small file is to be in more than one piece.
        return source.fill(atHalf == null ? buffer : buffer.limit(Math.clamp(source.size() / 2, 1, buffer.limit())));
    }

    @Override
    public double fraction() {
        return source.fraction();
    }

    @Override
    public long size() {
        return source.size();
    }
}
