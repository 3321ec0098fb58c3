package io.hotverbs.verbs.spi;

/**
 * What a shared receive queue is created with. A successor gets the same, with the depth of the latest resize.
 *
 * @param number the queue's number
 * @param domain the number of the protection domain that its receives' keys belong to
 * @param depth how many receives it must hold
 * @param buffers how many buffers each may name
 */
public record SharedQueueSetup(int number, int domain, int depth, int buffers) {}
