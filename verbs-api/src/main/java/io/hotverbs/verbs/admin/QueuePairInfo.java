package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;

/**
 * A queue pair at one moment.
 *
 * @param number its number on its device
 * @param type its transport service
 * @param state its state
 */
public record QueuePairInfo(int number, QueuePairType type, QueuePairState state) {}
