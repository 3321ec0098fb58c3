package io.hotverbs.provider.hip08.adapter;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.abi.SendWqe;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the modelled firmware reports. */
final class Firmware {

    private static final int RESERVED_QUEUE_PAIRS = 8;
    private static final int MAX_BUFFERS = 64;

    private Firmware() {}

    static DeviceAttributes describe(CardIdentity card) {
        Set<Feature> features = Stream.of(Feature.values())
                .filter(feature -> card.flags().contains(flagFor(feature)))
                .collect(Collectors.toSet());
        Map<Limit, Long> limits = Stream.of(Limit.values()).collect(Collectors.toMap(limit -> limit, Firmware::limit));
        return new DeviceAttributes(
                DeviceAttributes.HIP08, card.packedFirmware(), Cqe.BYTES, MAX_BUFFERS, features, limits);
    }

    private static String flagFor(Feature feature) {
        return switch (feature) {
            case ATOMICS -> "atomic";
            case WINDOWS -> "mw";
            case REREGISTRATION -> "rereg-mr";
            case SHARED_QUEUES -> "srq";
            case QUEUE_PAIR_RECORDS, SHARED_QUEUE_RECORDS -> "qp-record-db";
            case COMPLETION_QUEUE_RECORDS -> "cq-record-db";
        };
    }

    private static long limit(Limit limit) {
        return switch (limit) {
            case QUEUE_PAIRS -> 4096 - RESERVED_QUEUE_PAIRS;
            case SHARED_QUEUES -> 1 << 12;
            case COMPLETION_QUEUES -> 1 << 13;
            case PROTECTION_DOMAINS, MEMORY_WINDOWS -> 1 << 16;
            case MEMORY_REGIONS -> 1 << 18;
            case COMPLETION_QUEUE_CAPACITY -> 1 << 22;
            case QUEUE_DEPTH, SHARED_QUEUE_DEPTH -> 1 << 15;
            case BUFFERS_PER_REQUEST -> MAX_BUFFERS;
            case INLINE_BYTES -> SendWqe.BYTES - SendWqe.BODY;
            case READS_IN_FLIGHT -> Transport.MAX_READS_IN_FLIGHT;
            case MESSAGE_BYTES -> Transport.MAX_MESSAGE_BYTES;
            case MTU_BYTES -> Mtu.MTU_4096.bytes();
            case PORTS, COMPLETION_VECTORS, PARTITION_KEYS -> 1;
            case SERVICE_LEVELS -> 8;
            case GID_SLOTS -> 16;
            case ADDRESS_HANDLES, MULTICAST_GROUPS -> 0;
            default -> 0;
        };
    }
}
