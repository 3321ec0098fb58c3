package io.hotverbs.provider.ibverbs;

import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** A queue of the card's. It is among the handle's rings, where a successor finds it and the core closes it, so a checkpoint has nothing to add. */
abstract class Adopted implements DriverObject {
    final IbverbsDriver driver;
    final long address;

    Adopted(IbverbsDriver driver, Rings rings, Supplier<Resource> maker) {
        this.driver = driver;
        this.address = rings.resource("queue", maker).address();
    }

    @Override
    public final boolean isIntact() {
        return true;
    }

    @Override
    public final int checkpointBytes() {
        return 0;
    }

    @Override
    public final void checkpoint(ByteBuffer out, long nowNs) {}

    @Override
    public final void restore(ByteBuffer in) {}
}
