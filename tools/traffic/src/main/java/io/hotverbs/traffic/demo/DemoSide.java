package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.DemoListener;
import io.hotverbs.traffic.RollbackResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.SwapReport;
import java.util.List;
import java.util.Map;

/** What each process of the demo sets up: the cards of a part, and a component that uses them. */
final class DemoSide implements AutoCloseable {

    final ComponentInstance consumer;

    private final Services services;
    private final Testbed testbed;
    private final DemoPart part;
    private final List<String> names;

    /** The versions that the swaps go through, in turn. */
    private final List<ProviderInfo> versions;

    private int swaps;

    DemoSide(Services services, Testbed testbed, DemoPart part) {
        this.services = services;
        this.testbed = testbed;
        this.part = part;
        names = part.models().stream()
                .map(model ->
                        testbed.plug(name -> part.card(name, model), Map.of()).name())
                .toList();
        versions = part != DemoPart.TID_RDMA
                ? Editions.of(services, names.getFirst())
                : List.of(Editions.extensionOf(services, names.getFirst())
                        .orElseThrow(() -> new WorkloadException(
                                "the demo's second part needs the tidrdma bundle, which is not active")));
        if (part == DemoPart.EDITIONS) {
            swap(); // To the oldest edition, on which the stream starts.
        }
        consumer = new ComponentInstance(
                services, part == DemoPart.FAILOVER ? StreamConsumer.Dynamic.PID : StreamConsumer.Static.PID, names);
    }

    DemoReceiver.Swapped swap() {
        ProviderInfo next = versions.get(swaps++ % versions.size());
        SwapReport report = part == DemoPart.TID_RDMA
                ? testbed.copies().swap(names.getFirst(), next)
                : services.devices().swap(names.getFirst(), Editions.idOf(next));
        return new DemoReceiver.Swapped(String.valueOf(report.from()), report.to(), report.pause());
    }

    RollbackResult upgradeToFaulty(DemoListener listener) {
        return new FaultyUpgrade(services, names.getFirst()).run(testbed.copies(), listener);
    }

    String modelOf(Device device) {
        return part.models().get(names.indexOf(device.name()));
    }

    void pull(Device device) {
        testbed.pull(device.name());
    }

    @Override
    public void close() {
        consumer.close();
    }
}
