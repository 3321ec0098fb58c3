package io.hotverbs.provider.hip08.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Field;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.admin.RingView;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names with values, as text and in order. */
final class Facts {

    final Map<String, String> map = new LinkedHashMap<>();

    Facts with(String name, Object value) {
        map.put(name, value.toString());
        return this;
    }

    Facts and(Facts more) {
        map.putAll(more.map);
        return this;
    }

    Facts counter(String name, int value) {
        return with(name, Integer.toUnsignedString(value));
    }

    Facts hex(String name, long value) {
        return with(name, "0x" + Long.toHexString(value));
    }

    Facts record(@Nullable DoorbellRecord record) {
        return with("record_doorbell", record == null ? "none" : record.read());
    }

    Facts numbers(Ring ring, int at, Field... fields) {
        Stream.of(fields).forEach(field -> with(field.name(), ring.get(at, field)));
        return this;
    }

    Facts hex(Ring ring, int at, Field... fields) {
        Stream.of(fields).forEach(field -> hex(field.name(), ring.get(at, field)));
        return this;
    }

    RingView.Entry about(int counter, MemorySegment bytes) {
        return new RingView.Entry(
                Integer.toUnsignedLong(counter), HexFormat.of().formatHex(bytes.toArray(JAVA_BYTE)), map);
    }
}
