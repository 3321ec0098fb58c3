package io.hotverbs.itest.simulation;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The reference model of the memory that one flow writes and fetches. It runs the requests one at a time, in order and
 * each once, and keeps every version. It knows nothing of packets.
 */
final class TargetModel {
    final Span span;

    /** Version {@code n} is what the first {@code n} requests leave. */
    private final List<byte[]> versions = new ArrayList<>();

    TargetModel(Memory memory, int length) {
        span = memory.allocate(length);
        versions.add(memory.expected(List.of(span)));
    }

    void run(Request request) {
        byte[] next = versions.getLast().clone();
        if (request.verb.writes()) {
            System.arraycopy(request.payload, 0, next, start(request.target), request.payload.length);
        } else if (request.verb == Verb.FETCH_AND_ADD) {
            words(next).putLong(start(request.target), word(request.target) + request.operand);
        } else if (request.verb == Verb.COMPARE_AND_SWAP && word(request.target) == request.compare) {
            words(next).putLong(start(request.target), request.operand);
        }
        versions.add(next);
    }

    int lastVersion() {
        return versions.size() - 1;
    }

    /** Returns a word of the last version. */
    long word(Span word) {
        return words(versions.getLast()).getLong(start(word));
    }

    boolean held(Span part, byte[] bytes, int version) {
        return Arrays.equals(bytes, 0, bytes.length, versions.get(version), start(part), start(part) + part.length());
    }

    /** Requires each byte to be what {@code part} held there in some version from {@code oldest} to {@code newest}. */
    void requireHeld(Span part, byte[] bytes, int oldest, int newest, Object subject) {
        if (held(part, bytes, oldest)) {
            return;
        }
        List<byte[]> allowed = versions.subList(oldest, Math.min(newest, lastVersion()) + 1);
        for (int i = 0; i < bytes.length; i++) {
            if (!anyHas(allowed, start(part) + i, bytes[i])) {
                throw new Mismatch(
                        subject, "byte %d is in none of the target's versions %d to %d".formatted(i, oldest, newest));
            }
        }
    }

    private static boolean anyHas(List<byte[]> allowed, int position, byte value) {
        for (byte[] version : allowed) {
            if (version[position] == value) {
                return true;
            }
        }
        return false;
    }

    private int start(Span part) {
        return part.offset() - span.offset();
    }

    private static ByteBuffer words(byte[] version) {
        return ByteBuffer.wrap(version).order(ByteOrder.nativeOrder());
    }
}
