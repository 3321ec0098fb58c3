package io.hotverbs.core.progress;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Which shard serves which queue of a link. A set of queues is written as an {@code int} with a bit for each. */
public final class Grouping {
    private final int[] shardByQueue;

    private Grouping(int[] shardByQueue) {
        this.shardByQueue = shardByQueue;
    }

    public static Grouping allInOne(int queues) {
        return new Grouping(new int[queues]);
    }

    /** Returns the grouping with the most shards that keeps each of these sets of queues together. */
    public static Grouping of(int queues, IntStream ties) {
        var grouping = new Grouping(IntStream.range(0, queues).toArray());
        ties.distinct().forEach(tie -> {
            int joined = grouping.shardsServing(tie);
            Arrays.setAll(
                    grouping.shardByQueue,
                    queue -> (joined & (1 << grouping.shardOf(queue))) == 0
                            ? grouping.shardOf(queue)
                            : Integer.numberOfTrailingZeros(joined));
        });
        return grouping;
    }

    boolean isSameAs(Grouping other) {
        return Arrays.equals(shardByQueue, other.shardByQueue);
    }

    public int shardOf(int queue) {
        return shardByQueue[queue];
    }

    /** Returns the shards that serve a queue, in order. */
    public IntStream shards() {
        return IntStream.of(shardByQueue).distinct();
    }

    IntStream queuesOf(int shard) {
        return IntStream.range(0, shardByQueue.length).filter(queue -> shardOf(queue) == shard);
    }

    boolean keepsTogether(int queues) {
        return Integer.bitCount(shardsServing(queues)) <= 1;
    }

    private int shardsServing(int queues) {
        int shards = 0;
        for (int left = queues; left != 0; left &= left - 1) {
            shards |= 1 << shardOf(Integer.numberOfTrailingZeros(left));
        }
        return shards;
    }
}
