package io.hotverbs.channel;

import java.net.ConnectException;
import java.util.BitSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Gives each client's channel a port that no other in this process has. It only names the channel, and nothing listens there. */
final class ClientPorts {
    private static final int FIRST = 1024;
    private static final int COUNT = 65_536 - FIRST;
    private static final int MASK = 0xffff;

    private static final BitSet TAKEN = new BitSet();
    private static int next = ThreadLocalRandom.current().nextInt(COUNT);

    private ClientPorts() {}

    /** Returns the id for a new stream, which holds its port. */
    static UUID newId() throws ConnectException {
        UUID random = UUID.randomUUID();
        return new UUID(random.getMostSignificantBits(), (random.getLeastSignificantBits() & ~MASK) | take());
    }

    private static synchronized int take() throws ConnectException {
        int free = TAKEN.nextClearBit(next) < COUNT ? TAKEN.nextClearBit(next) : TAKEN.nextClearBit(0);
        if (free == COUNT) {
            throw new ConnectException("all " + COUNT + " ports for clients are in use");
        }
        TAKEN.set(free);
        next = free + 1;
        return FIRST + free;
    }

    static synchronized void release(UUID id) {
        TAKEN.clear(portOf(id) - FIRST);
    }

    static int portOf(UUID id) {
        return (int) (id.getLeastSignificantBits() & MASK);
    }
}
