package io.hotverbs.verbs;

/**
 * The sizes of a queue pair ({@code ibv_qp_cap}).
 *
 * @param sendDepth requests that the send queue holds
 * @param receiveDepth requests that the receive queue holds
 * @param sendBuffers scatter/gather entries in one request on the send queue
 * @param receiveBuffers scatter entries in one receive
 * @param inlineBytes bytes that one request may carry inline
 */
public record QueuePairCapacity(
        int sendDepth, int receiveDepth, int sendBuffers, int receiveBuffers, int inlineBytes) {}
