package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.SwapReport;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The parts of the demo. Each has a card, and something that is swapped on it. */
public enum DemoPart {
    /** A hip08 goes through the editions of its driver, from the oldest. */
    EDITIONS,

    /** An hfi1 that loses packets gets new versions of its TID RDMA bundle. */
    TID_RDMA;

    static final double LOSS = 0.002;

    CardSpec card(String name) {
        return this == EDITIONS
                ? CardSpec.of(name, "hip08").link("shm")
                : CardSpec.of(name, "hfi1").link("shm").loss(LOSS).seed(new SplittableRandom().nextLong());
    }

    /** Puts the device where the part begins, and returns what makes each swap. */
    Supplier<SwapReport> swapsOf(String device, Services services, Testbed testbed) {
        if (this == TID_RDMA) {
            ProviderInfo original = Editions.extensionOf(services, device)
                    .orElseThrow(() -> new WorkloadException(
                            "the demo's second part needs the tidrdma bundle, which is not active"));
            return () -> testbed.copies().swap(device, original);
        }
        List<ProviderInfo> editions = Editions.of(services, device);
        var swaps = new AtomicInteger();
        Supplier<SwapReport> next = () ->
                services.devices().swap(device, Editions.idOf(editions.get(swaps.getAndIncrement() % editions.size())));
        var _ = next.get();
        return next;
    }
}
