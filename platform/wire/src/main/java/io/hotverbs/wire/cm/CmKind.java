package io.hotverbs.wire.cm;

/** The messages, under their names in InfiniBand, each with the place of its private data. */
public enum CmKind {
    /** Asks for a connection. Its private data starts after the IP addresses. */
    REQ(0x10, 176),
    /** Asks for more time to answer. */
    MRA(0x11, 10),
    REJ(0x12, 84),
    /** Accepts. */
    REP(0x13, 36),
    /** Ready to use: confirms the acceptance. */
    RTU(0x14, 8),
    /** Asks to disconnect. */
    DREQ(0x15, 12),
    DREP(0x16, 8),
    /** Hotverbs' own, and sent only to a peer that has shown that it knows them. A probe of any size gets an echo of the same. */
    PROBE(0xff01, 8),
    ECHO(0xff02, 8);

    final int attribute;
    final int privateDataOffset;

    CmKind(int attribute, int privateDataOffset) {
        this.attribute = attribute;
        this.privateDataOffset = privateDataOffset;
    }

    public int privateDataBytes() {
        return CmMessage.BODY_BYTES - privateDataOffset;
    }
}
