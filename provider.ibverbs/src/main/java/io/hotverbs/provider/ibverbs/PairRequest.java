package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.port.LockedMemory;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Resource;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;

/** What {@code ibv_create_qp} is asked for, with the addresses of the objects that the setup names. */
record PairRequest(
        QueuePairSetup setup, long domain, long sendCompletions, long receiveCompletions, long sharedReceives) {
    static final int SIZES = 5;

    private static final List<Field> SIZE_FIELDS = List.of(
            Queues.SEND_DEPTH, Queues.RECEIVE_DEPTH, Queues.SEND_BUFFERS, Queues.RECEIVE_BUFFERS, Queues.INLINE_BYTES);

    /** Puts the sizes that the card has granted in {@code granted}, in the order of a {@link QueuePairCapacity}. */
    Resource create(OpenCard card, long[] granted) {
        QueuePairCapacity sizes = setup.capacity();
        int[] asked = {
            sizes.sendDepth(), sizes.receiveDepth(), sizes.sendBuffers(), sizes.receiveBuffers(), sizes.inlineBytes()
        };
        try (Arena arena = Arena.ofConfined()) {
            long attributes = Queues.QP_INIT.allocate(arena);
            Queues.INIT_CONTEXT.set(attributes, setup.number());
            Queues.SEND_CQ.set(attributes, sendCompletions);
            Queues.RECEIVE_CQ.set(attributes, receiveCompletions);
            Queues.SHARED_QUEUE.set(attributes, sharedReceives);
            Queues.SIGNALS_ALL.set(attributes, setup.signalsAll() ? 1 : 0);
            Queues.TYPE.set(
                    attributes,
                    switch (setup.type()) {
                        case RC -> Queues.RC.value();
                        case UC -> Queues.UC.value();
                        case UD -> Queues.UD.value();
                    });
            for (int i = 0; i < SIZES; i++) {
                SIZE_FIELDS.get(i).set(attributes, asked[i]);
            }
            long pair = LockedMemory.pinning(
                    setup.type() + " with " + sizes, () -> Ibverbs.CREATE_QP.create(domain, attributes));
            Arrays.setAll(granted, i -> SIZE_FIELDS.get(i).get(attributes));
            return card.own(pair, Ibverbs.DESTROY_QP);
        }
    }
}
