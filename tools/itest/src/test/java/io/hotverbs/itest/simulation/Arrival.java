package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import java.nio.ByteBuffer;
import java.util.OptionalInt;

/** All that a receiver can tell about a message. */
record Arrival(
        CompletionOpcode opcode, long length, OptionalInt immediate, OptionalInt invalidatedKey, ByteBuffer contents) {

    /** Returns what the device reported. */
    static Arrival of(Completion completion, byte[] contents) {
        return new Arrival(
                completion.opcode(),
                completion.length(),
                completion.hasImmediate() ? OptionalInt.of(completion.immediate()) : OptionalInt.empty(),
                completion.hasInvalidatedKey() ? OptionalInt.of(completion.invalidatedKey()) : OptionalInt.empty(),
                ByteBuffer.wrap(contents));
    }

    /** Returns what the model expects. */
    static Arrival of(Request message) {
        Verb verb = message.verb;
        return new Arrival(
                verb.sends() ? CompletionOpcode.RECEIVE : CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE,
                (long) message.flow.headerBytes() + message.length(),
                verb.hasImmediate() ? OptionalInt.of(message.immediate) : OptionalInt.empty(),
                verb == Verb.SEND_WITH_INVALIDATE ? OptionalInt.of(message.grant.remote.key()) : OptionalInt.empty(),
                ByteBuffer.wrap(verb.sends() ? message.payload : new byte[0]));
    }
}
