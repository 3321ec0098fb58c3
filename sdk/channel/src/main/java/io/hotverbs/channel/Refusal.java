package io.hotverbs.channel;

import java.util.stream.Stream;

/** Why a server turns a client away. Its number is the first byte of the rejection's private data. */
enum Refusal {
    /** Release 0.1.0 gives no reason, and neither does a listener that is no server of channels. */
    UNEXPLAINED("the peer's application has refused"),
    UNKNOWN_STREAM("the server no longer knows the channel"),
    CLOSED("the server is closed"),
    BACKLOG_FULL("the server's backlog is full"),
    NO_RESOURCES("the server has run out of memory or queue pairs"),
    BAD_GREETING("the server does not understand the greeting");

    final String reason;

    Refusal(String reason) {
        this.reason = reason;
    }

    static Refusal in(byte[] privateData) {
        return Stream.of(values())
                .filter(refusal -> privateData.length > 0 && refusal.code() == privateData[0])
                .findFirst()
                .orElse(UNEXPLAINED);
    }

    @SuppressWarnings("EnumOrdinal") // new ones go at the end
    byte code() {
        return (byte) ordinal();
    }
}
