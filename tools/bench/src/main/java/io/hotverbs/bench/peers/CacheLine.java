package io.hotverbs.bench.peers;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;

/** The time for a store in one process to be seen in another. Each direction has a line of its own. */
public final class CacheLine {
    private static final VarHandle WORD = JAVA_LONG.varHandle();
    private static final long PING = 0;
    private static final long PONG = 256;

    private CacheLine() {}

    public static void main(String[] arguments) throws IOException {
        var end = new Timing.End(arguments);
        try (var file = FileChannel.open(
                        end.shared().resolve("lines"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE);
                var _ = end.pin()) {
            MemorySegment lines = file.map(FileChannel.MapMode.READ_WRITE, 0, 2 * PONG, Arena.global());
            for (long round = 1; end.isServer(); round++) {
                await(lines, PING, round);
                WORD.setRelease(lines, PONG, round);
            }
            long[] round = {0};
            System.out.println(Timing.oneWayUs(
                    () -> WORD.setRelease(lines, PING, ++round[0]), () -> await(lines, PONG, round[0])));
        }
    }

    private static void await(MemorySegment lines, long at, long value) {
        while ((long) WORD.getAcquire(lines, at) != value) {
            // A pause instruction would add to the time.
        }
    }
}
