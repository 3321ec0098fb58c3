package io.hotverbs.wire.pcap;

import java.nio.ByteBuffer;

/**
 * One record of a capture file.
 *
 * @param bytes as much of the frame as was saved
 */
public record CapturedFrame(long timeNs, int linkType, ByteBuffer bytes) {

    /** Returns the IP packet in it, or nothing if it carries something else. */
    public ByteBuffer ipPacket() {
        return bytes.slice().position(LinkLayer.bytesBeforeIp(linkType, bytes)).slice();
    }

    /** Returns the RoCE v1 packet in it, or nothing. */
    ByteBuffer roceV1Packet() {
        return bytes.slice()
                .position(LinkLayer.bytesBeforeRoceV1(linkType, bytes))
                .slice();
    }

    /** Returns whether this is a kind of link whose IP packets can be found. */
    public boolean isUnderstood() {
        return LinkLayer.isKnown(linkType);
    }
}
