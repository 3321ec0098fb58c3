package io.hotverbs.provider.hip08.abi;

import io.hotverbs.verbs.spi.BufferList;

/** A receive, on a queue pair's own queue or a shared one: its non-empty buffers, and then a terminator. */
public final class ReceiveWqe {

    private ReceiveWqe() {}

    public static void write(Ring ring, int counter, BufferList buffers) {
        int at = ring.at(counter);
        for (int entry = 0; entry < buffers.size(); entry++) {
            if (buffers.length(entry) != 0) {
                Sge.write(ring, at, buffers, entry);
                at += Sge.BYTES;
            }
        }
        Sge.writeTerminator(ring, at);
    }

    public static void read(Ring ring, int counter, BufferList into) {
        into.clear();
        for (int at = ring.at(counter); !Sge.isTerminator(ring, at); at += Sge.BYTES) {
            Sge.read(ring, at, into);
        }
    }
}
