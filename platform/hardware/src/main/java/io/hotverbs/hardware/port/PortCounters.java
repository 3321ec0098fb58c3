package io.hotverbs.hardware.port;

import io.hotverbs.verbs.Counter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What Linux counts for a port. Each driver has its own names. */
public final class PortCounters {
    private static final Map<Counter, List<String>> FILES = Map.of(
            Counter.PACKETS_SENT, List.of("hw_counters/sent_pkts", "counters/port_xmit_packets"),
            Counter.PACKETS_RECEIVED, List.of("hw_counters/rcvd_pkts", "counters/port_rcv_packets"),
            Counter.BYTES_SENT, List.of("counters/port_xmit_data"),
            Counter.BYTES_RECEIVED, List.of("counters/port_rcv_data"),
            Counter.DUPLICATES_RECEIVED, List.of("hw_counters/duplicate_request"),
            Counter.OUT_OF_SEQUENCE, List.of("hw_counters/out_of_seq_request", "hw_counters/out_of_sequence"),
            Counter.TIMEOUTS, List.of("hw_counters/local_ack_timeout_err"),
            Counter.RNR_NAKS_RECEIVED, List.of("hw_counters/rcvd_rnr_err", "hw_counters/rnr_nak_retry_err"));

    private PortCounters() {}

    public static Map<Counter, Long> of(Port port) {
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        FILES.forEach((counter, files) -> files.stream()
                .map(port.folder()::read)
                .filter(text -> text.matches("\\d{1,18}"))
                .findFirst()
                .ifPresent(text -> counts.put(counter, Long.parseLong(text) * unitOf(counter))));
        return counts;
    }

    /** Data is counted in words of four bytes. */
    private static int unitOf(Counter counter) {
        return counter == Counter.BYTES_SENT || counter == Counter.BYTES_RECEIVED ? Integer.BYTES : 1;
    }
}
