package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;

/** Where a lane leads: a card, and one of its queues. */
record LaneAddress(Gid card, int queue) {}
