package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.admin.SwapReport;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What each process of the demo sets up: a card on shared memory, and a component that uses it. */
final class DemoSide implements AutoCloseable {
    private final Supplier<SwapReport> swaps;
    private final ComponentInstance<StreamConsumer> consumer;

    DemoSide(Services services, Testbed testbed, DemoPart act) {
        String device = testbed.plug(act::card, Map.of()).name();
        swaps = act.swapsOf(device, services, testbed);
        consumer = new ComponentInstance<>(services, StreamConsumer.class, StreamConsumer.PID, List.of(device));
    }

    Context context() {
        return consumer.instance().context;
    }

    SwapReport swap() {
        return swaps.get();
    }

    int restarts() {
        return consumer.activations() - 1;
    }

    @Override
    public void close() {
        consumer.close();
    }
}
