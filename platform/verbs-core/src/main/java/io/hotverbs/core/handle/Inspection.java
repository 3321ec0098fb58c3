package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.ENOENT;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.DriverQueuePair;
import java.util.List;
import java.util.stream.Stream;

/** An operator's look at queue pairs that others own. */
public final class Inspection {

    private Inspection() {}

    public static List<QueuePairInfo> queuePairs(DeviceParts device) {
        return device.locks.exclusively(() -> {
            device.slot.requireNotLost();
            return openPairs(device).map(QueuePairHandle::describe).toList();
        });
    }

    public static List<RingView> rings(DeviceParts device, int queuePair) {
        return device.locks.exclusively(() -> {
            device.slot.requireNotLost();
            QueuePairHandle handle = openPairs(device)
                    .filter(open -> open.number() == queuePair)
                    .findFirst()
                    .orElseThrow(
                            () -> new VerbsException(ENOENT, device.card.name() + " has no queue pair " + queuePair));
            DriverQueuePair pair = handle.pair;
            if (pair == null) {
                throw new VerbsException(EBUSY, device.card.name() + " is parked, so no provider can read its rings");
            }
            return device.slot.ask(pair::rings);
        });
    }

    private static Stream<QueuePairHandle> openPairs(DeviceParts device) {
        return device.inventory.driverHandles.stream()
                .filter(handle -> handle instanceof QueuePairHandle && !Handle.isClosedHandle(handle))
                .map(QueuePairHandle.class::cast);
    }
}
