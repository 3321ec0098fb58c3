package io.hotverbs.traffic.demo;

import io.hotverbs.verbs.admin.CardSpec;
import java.util.List;
import java.util.SplittableRandom;

/** The parts of the demo. Each streams to a second process, and disturbs the stream in its own way. */
public enum DemoPart {
    /** A hip08 goes through the editions of its driver, from the oldest. */
    EDITIONS,
    /** An hfi1 that loses packets gets new versions of its TID RDMA bundle. */
    TID_RDMA,
    /** Each side has an hfi1 and a hip08, and the sender's hfi1 is pulled out half way. */
    FAILOVER;

    static final double LOSS = 0.002;

    List<String> models() {
        return switch (this) {
            case EDITIONS -> List.of("hip08");
            case TID_RDMA -> List.of("hfi1");
            case FAILOVER -> List.of("hfi1", "hip08");
        };
    }

    CardSpec card(String name, String model) {
        CardSpec card = CardSpec.of(name, model).link("shm");
        return this == TID_RDMA ? card.loss(LOSS).seed(new SplittableRandom().nextLong()) : card;
    }
}
