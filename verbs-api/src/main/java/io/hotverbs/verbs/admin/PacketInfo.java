package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Gid;

/**
 * A packet at a modelled card's port.
 *
 * @param timeUs microseconds since the first packet of the recording
 * @param sent whether it left the card, or came to it
 * @param peer the card at the other end
 * @param name its opcode, or {@code NAK}, {@code TID_NAK} or {@code OPFN} where that says more
 * @param queuePair the queue pair that it is for
 * @param psn its sequence number, written {@code generation:sequence} if it is a flow PSN
 * @param detail what else matters about it, or nothing
 * @param payloadBytes the size of its payload
 * @param dropped whether it was lost to {@link CardAdmin#dropPacket}
 */
public record PacketInfo(
        long timeUs,
        boolean sent,
        Gid peer,
        String name,
        int queuePair,
        String psn,
        String detail,
        int payloadBytes,
        boolean dropped) {}
