package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.port.LockedMemory;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;

final class IbverbsCompletionQueue extends Adopted implements DriverCompletionQueue {
    private final int number;

    IbverbsCompletionQueue(IbverbsDriver driver, int number, int capacity, int vector, Rings rings) {
        super(driver, rings, () -> create(driver.card, number, capacity, vector));
        this.number = number;
    }

    static Resource create(OpenCard card, int number, int capacity, int vector) {
        return LockedMemory.pinning(
                capacity + " completions",
                () -> card.own(
                        Ibverbs.CREATE_CQ.create(card.context, capacity, number, card.channel, vector),
                        Ibverbs.DESTROY_CQ));
    }

    @Override
    public int capacity() {
        return Queues.CQ_CAPACITY.getInt(address);
    }

    @Override
    public int poll(CompletionEntry[] into, int max) {
        int count = driver.poller.poll(address, into, max);
        return count < 0 ? OVERRUN : count;
    }

    @Override
    public void arm(boolean solicitedOnly) {
        driver.poller.arm(address, solicitedOnly);
    }

    @Override
    public void resize(int capacity) {
        Ibverbs.RESIZE_CQ.run(address, capacity);
    }

    @Override
    public void close() {
        driver.completionQueues.remove(number);
    }
}
