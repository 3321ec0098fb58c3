package io.hotverbs.testkit;

import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;

/** Two devices on a clock that jumps to the next timer whenever both are idle. */
public abstract class TwoNodes {
    public static final long TIMEOUT_NS = 4096L << 14;

    public long nowNs;

    private final LocalSwitch network = new LocalSwitch();

    public final Node a;
    public final Node b;

    /** Runs before each step of the two devices. */
    public Runnable beforeStep = () -> {};

    protected TwoNodes() {
        this(Model.SIM, Model.SIM);
    }

    protected TwoNodes(Model first, Model second) {
        a = new Node(first, network.plug(new Gid(0, 1)), () -> nowNs);
        b = new Node(second, network.plug(new Gid(0, 2)), () -> nowNs);
    }

    /** Connects with an MTU of 1024, and 100 as the first PSN in both directions. */
    public void connect(QueuePairAttributes overrides) {
        QueuePairAttributes all = QueuePairAttributes.NONE
                .with(QueuePairAttribute.PATH_MTU, Mtu.MTU_1024)
                .with(QueuePairAttribute.SQ_PSN, 100)
                .with(QueuePairAttribute.RQ_PSN, 100)
                .with(overrides);
        a.pair.connect(b.pair.endpoint(), all);
        b.pair.connect(a.pair.endpoint(), all);
    }

    public void connect() {
        connect(QueuePairAttributes.NONE);
    }

    public <T> void connect(QueuePairAttribute<T> attribute, T value) {
        connect(QueuePairAttributes.NONE.with(attribute, value));
    }

    /** Runs until nothing more would happen within {@code durationNs}. The clock stays at the last packet or timer. */
    public void run(long durationNs) {
        long endNs = nowNs + durationNs;
        for (int steps = 0; steps < 1_000_000; steps++) {
            beforeStep.run();
            long idleNs = Math.min(a.device.step(), b.device.step());
            if (idleNs > endNs - nowNs) {
                return;
            }
            nowNs += idleNs;
        }
        throw new AssertionError("the devices never come to rest");
    }

    public void settle() {
        run(100 * TIMEOUT_NS);
    }
}
