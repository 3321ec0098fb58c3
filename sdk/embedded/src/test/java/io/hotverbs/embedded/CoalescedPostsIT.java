package io.hotverbs.embedded;

import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.admin.CardSpec;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has more than one loopback address")
class CoalescedPostsIT {
    @AutoClose
    private final Hotverbs hotverbs = Hotverbs.start();

    private final String subnet =
            "127.%d.7.".formatted(ThreadLocalRandom.current().nextInt(1, 255));

    private record End(CompletionQueue queue, QueuePair pair, MemoryRegion region) {
        byte at(int offset) {
            return region.memory().get(ValueLayout.JAVA_BYTE, offset);
        }
    }

    private End plug(int number) {
        hotverbs.cards().plug(CardSpec.of("end" + number, "sim").link("udp").address(subnet + number));
        Context context = hotverbs.device("end" + number).open();
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue queue =
                context.createCompletionQueue(CompletionQueueSpec.of(512).coalescePosts());
        return new End(
                queue,
                domain.createQueuePair(QueuePairSpec.reliable(queue)),
                domain.allocate(8, Access.LOCAL_WRITE, Access.REMOTE_WRITE));
    }

    @Test
    void aHandlerThatWaitsForItsOwnPostDoesNotWaitForEver() {
        End near = plug(1);
        End far = plug(2);
        near.pair.connect(far.pair.endpoint());
        far.pair.connect(near.pair.endpoint());
        near.region.memory().fill((byte) 1);
        far.region.memory().fill((byte) 2);
        near.pair.write(0, near.region, 0, 0, far.region.remote(), 0, SIGNALED);
        near.pair.write(1, near.region, 0, 0, far.region.remote(), 0, SIGNALED);
        // A round trip behind them makes sure that both have completed before the poll.
        near.pair.write(2, near.region, 0, 1, far.region.remote(), 7, NONE);
        await().until(() -> far.at(7) == 1);
        far.pair.write(3, far.region, 0, 1, near.region.remote(), 6, NONE);
        await().until(() -> near.at(6) == 2);

        int polled = near.queue.poll(2, completion -> {
            int offset = (int) completion.id();
            near.pair.write(4, near.region, 0, 1, far.region.remote(), offset, NONE);
            await().until(() -> far.at(offset) == 1);
        });

        assertThat(polled).isEqualTo(2);
    }
}
