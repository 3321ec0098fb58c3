package io.hotverbs.conformance.rig;

import static io.hotverbs.conformance.rig.Expect.expect;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.RemoteRegion;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** A region of random bytes that remembers them, so that every change shows. */
public final class Buffer {
    public static final int BYTES = 1 << 15;

    private static final long LARGEST_PAGE = 1 << 16;

    public final MemorySegment memory = Arena.ofAuto().allocate(BYTES, LARGEST_PAGE);
    public final MemoryRegion region;
    public final RemoteRegion remote;

    private final MemorySegment original = MemorySegment.ofArray(
            ThreadLocalRandom.current().longs(BYTES / Long.BYTES).toArray());
    private final MemorySegment expected = MemorySegment.ofArray(original.toArray(JAVA_LONG));

    public Buffer(ProtectionDomain domain, Access... access) {
        this(memory -> domain.register(memory, access));
    }

    public Buffer(Function<MemorySegment, MemoryRegion> registration) {
        memory.copyFrom(original);
        region = registration.apply(memory);
        remote = region.remote();
    }

    public long word(long offset) {
        return memory.get(JAVA_LONG, offset);
    }

    public void setWord(long offset, long value) {
        memory.set(JAVA_LONG, offset, value);
        shouldHoldWord(offset, value);
    }

    /** Notes, for {@link #verify}, that the device should have stored a word. */
    public Buffer shouldHoldWord(long offset, long value) {
        expected.set(JAVA_LONG, offset, value);
        return this;
    }

    /** Notes, for {@link #verify}, that the device should have stored some of the bytes that {@code source} began with. */
    public Buffer shouldHold(long offset, Buffer source, long sourceOffset, long length) {
        MemorySegment.copy(source.original, sourceOffset, expected, offset, length);
        return this;
    }

    /** Accepts whatever a range holds now. */
    public Buffer ignore(long offset, long length) {
        MemorySegment.copy(memory, offset, expected, offset, length);
        return this;
    }

    public boolean changedWithin(long offset, long length) {
        return MemorySegment.mismatch(memory, offset, offset + length, original, offset, offset + length) >= 0;
    }

    /** Expects what has been noted, and every other byte untouched. */
    public void verify() {
        long wrong = memory.mismatch(expected);
        expect(wrong < 0, "byte " + wrong + " of a buffer is not what it should be");
    }
}
