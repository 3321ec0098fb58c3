package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.wire.ip.Envelope;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.IntPredicate;

/**
 * An unconnected UDP socket on one address, which forbids fragmentation. On Linux such a socket numbers the
 * IPv4 packets of each call from 0, which is what lets the ICRC be computed. It never blocks.
 */
interface RoceSocket {

    /** As much as the system is asked to buffer, each way. It may grant less. */
    int WANTED_BUFFER_BYTES = 8 << 20;

    /** How a send ended. */
    enum Outcome {
        /** It has left, or is lost as it might be on the way. */
        GONE,
        /** The socket has no room now. */
        FULL,
        /** Its datagrams can go only one by one. */
        NO_BATCHES,
        /** It is lost, since the system knows that the path takes only smaller packets. */
        TOO_LARGE
    }

    /** Opens another socket like this one, on any free port. */
    RoceSocket openSibling() throws IOException;

    int port();

    boolean canBatch();

    /** Returns how much the system keeps of what has arrived, counting its own overhead. */
    int receiveBufferBytes() throws IOException;

    /** Sends {@code length} bytes, cut into datagrams of {@code datagramBytes}. */
    Outcome send(Path path, MemorySegment buffer, int at, int length, int datagramBytes);

    /** Takes the next datagram or batch, or returns false if there is none. */
    boolean receive(RxBatch into);

    /** Makes a line whose sleep a datagram ends, if {@code watchesSocket} says so of the queues. It is closed with the socket. */
    InterruptLine openLine(IntPredicate watchesSocket) throws IOException;

    /** No other method may be running. */
    void close();

    /** Where datagrams go. {@code host} is the destination without its port. */
    record Path(Gid destination, Gid host, int trafficClass) {
        Path(Gid destination, int trafficClass) {
            this(destination, destination.withUdpPort(Envelope.PORT), trafficClass);
        }
    }
}
