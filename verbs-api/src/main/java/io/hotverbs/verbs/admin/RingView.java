package io.hotverbs.verbs.admin;

import java.util.List;
import java.util.Map;

/**
 * One of an adapter's rings at one moment. Names and values are the provider's, in the order in which to show them.
 *
 * @param name which ring this is
 * @param summary its sizes and counters
 * @param entries its newest entries, oldest first
 */
public record RingView(String name, Map<String, String> summary, List<Entry> entries) {

    /**
     * One entry of a ring.
     *
     * @param index the counter value under which it was written
     * @param bytes its bytes in hexadecimal, in address order
     * @param fields what they mean
     */
    public record Entry(long index, String bytes, Map<String, String> fields) {}
}
