package io.hotverbs.itest.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A machine's one region, beside a copy that holds what the model expects. A program first lays out its buffers, which
 * are filled with noise and never reused, so a byte that lands in the wrong place shows.
 */
final class Memory {
    private static final int GUARD_BYTES = 8;

    private final Dice dice;
    private byte[] expected = new byte[1 << 14];
    private int size;
    private MemorySegment actual = MemorySegment.NULL;

    private final Scale scale;

    Memory(Dice dice, Scale scale) {
        this.scale = scale;
        this.dice = dice;
    }

    /** Lays out an aligned buffer with a guard behind it. */
    Span allocate(int length) {
        if (scale == Scale.TID_SIZED && length % Scale.PAGE_BYTES == 0) {
            size += -size & (Scale.PAGE_BYTES - 1);
        }
        byte[] noise = dice.bytes(Math.ceilDiv(length, Long.BYTES) * Long.BYTES + GUARD_BYTES);
        if (size + noise.length > expected.length) {
            expected = Arrays.copyOf(expected, 2 * (size + noise.length));
        }
        System.arraycopy(noise, 0, expected, size, noise.length);
        var span = new Span(size, length);
        size += noise.length;
        return span;
    }

    /** Lays out {@code length} bytes in up to {@code mostBuffers} pieces, some of which may be empty. */
    List<Span> allocateScattered(int length, int mostBuffers) {
        int buffers = dice.between(length == 0 ? 0 : 1, mostBuffers);
        List<Span> spans = new ArrayList<>();
        int left = length;
        int unit =
                scale == Scale.TID_SIZED && length % Scale.PAGE_BYTES == 0 && dice.percent(80) ? Scale.PAGE_BYTES : 1;
        while (spans.size() < buffers) {
            Span span = allocate(spans.size() == buffers - 1 ? left : dice.between(0, left / unit) * unit);
            spans.add(dice.between(0, spans.size()), span);
            left -= span.length();
        }
        return spans;
    }

    /** Ends the layout, and returns the real memory. */
    MemorySegment materialize() {
        actual = Arena.ofAuto().allocate(size, scale == Scale.SMALL ? Long.BYTES : Scale.PAGE_BYTES);
        MemorySegment.copy(expected, 0, actual, JAVA_BYTE, 0, size);
        return actual;
    }

    byte[] expected(List<Span> spans) {
        return gather(MemorySegment.ofArray(expected), spans);
    }

    byte[] actual(List<Span> spans) {
        return gather(actual, spans);
    }

    private static byte[] gather(MemorySegment memory, List<Span> spans) {
        byte[] bytes = new byte[Span.total(spans)];
        int position = 0;
        for (Span span : spans) {
            MemorySegment.copy(memory, JAVA_BYTE, span.offset(), bytes, position, span.length());
            position += span.length();
        }
        return bytes;
    }

    /** Expects from now on what the spans hold now, because that has been checked or is undefined. */
    void accept(List<Span> spans) {
        for (Span span : spans) {
            MemorySegment.copy(actual, JAVA_BYTE, span.offset(), expected, span.offset(), span.length());
        }
    }

    /** Inverts buffers that are the application's again, so a device that still reads them sends the wrong bytes. */
    void reuse(List<Span> spans) {
        for (Span span : spans) {
            for (int at = span.offset(); at < span.end(); at++) {
                expected[at] = (byte) ~expected[at];
                actual.set(JAVA_BYTE, at, (byte) ~actual.get(JAVA_BYTE, at));
            }
        }
    }

    void requireAsExpected(Object owner) {
        long offset = actual.mismatch(MemorySegment.ofArray(expected).asSlice(0, size));
        Mismatch.require(offset < 0, owner, "byte " + offset + " changed, though no request may write there");
    }
}
