package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.provider.hip08.abi.SendWqe;
import io.hotverbs.provider.hip08.abi.Sge;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.lang.foreign.MemorySegment;

/** Turns the sizes that are asked for into those of rings, or refuses them. */
final class Sizing {

    static final int PAGE_BYTES = 4096;

    private static final int MIN_DEPTH = 64;
    private static final int MIN_EXTENDED_BUFFERS = PAGE_BYTES / Sge.BYTES;
    private static final int MAX_CQE_BYTES = 64;

    /** A receive's last entry is kept for its terminator. */
    private static final int TERMINATORS = 1;

    /** The shape of one ring. */
    record Area(int depth, int entryBytes) {

        /** Returns its size in whole pages. */
        long bytes() {
            return Math.ceilDiv((long) depth * entryBytes, PAGE_BYTES) * PAGE_BYTES;
        }

        Ring in(MemorySegment buffer, long offset) {
            return new Ring(buffer, offset, depth, entryBytes);
        }

        Ring alone(Rings memory, String name) {
            return in(memory.memory(name, bytes()), 0);
        }

        int buffersPerReceive() {
            return depth == 0 ? 0 : entryBytes / Sge.BYTES - TERMINATORS;
        }
    }

    /** The three rings of a queue pair, which follow each other in one buffer. */
    record PairAreas(Area sends, Area extended, Area receives, QueuePairCapacity granted) {

        long extendedOffset() {
            return sends.bytes();
        }

        long receivesOffset() {
            return extendedOffset() + extended.bytes();
        }

        long bytes() {
            return receivesOffset() + receives.bytes();
        }

        int buffersPerSend() {
            return Math.max(1, granted.sendBuffers());
        }
    }

    private Sizing() {}

    static Area completionQueue(DeviceAttributes device, int entries) {
        require("a completion queue's entries", entries, 1, device.limit(Limit.COMPLETION_QUEUE_CAPACITY));
        return new Area(
                depthFor(entries), device.cqeBytes() == 0 ? Cqe.BYTES : Math.min(device.cqeBytes(), MAX_CQE_BYTES));
    }

    static Area sharedQueue(DeviceAttributes device, SharedQueueSetup setup) {
        require("the depth", setup.depth(), 0, device.limit(Limit.SHARED_QUEUE_DEPTH));
        require("the buffers per receive", setup.buffers(), 1, device.sharedBuffers());
        return receives(powerOfTwo(setup.depth()), setup.buffers());
    }

    static PairAreas queuePair(DeviceAttributes device, QueuePairSetup setup) {
        if (setup.type() != QueuePairType.RC) {
            throw new VerbsException(
                    setup.type() == QueuePairType.UD ? EINVAL : EOPNOTSUPP,
                    "a hip08 has no " + setup.type() + " queue pairs");
        }
        QueuePairCapacity asked = setup.capacity();
        int receiveDepth = setup.sharedReceives() == 0 ? asked.receiveDepth() : 0;
        require("sendDepth", asked.sendDepth(), 1, device.limit(Limit.QUEUE_DEPTH));
        require("receiveDepth", asked.receiveDepth(), 0, device.limit(Limit.QUEUE_DEPTH));
        require("sendBuffers", asked.sendBuffers(), 0, device.limit(Limit.BUFFERS_PER_REQUEST));
        require(
                "receiveBuffers",
                asked.receiveBuffers(),
                Math.min(1, receiveDepth),
                device.limit(Limit.BUFFERS_PER_REQUEST));

        var sends = new Area(depthFor(asked.sendDepth()), SendWqe.BYTES);
        // It holds a full send queue's worth, so it needs no tail.
        int overflow = sends.depth() * Math.max(0, asked.sendBuffers() - SendWqe.INNER_BUFFERS);
        var extended = new Area(overflow == 0 ? 0 : Math.max(MIN_EXTENDED_BUFFERS, powerOfTwo(overflow)), Sge.BYTES);
        Area receives = receiveDepth == 0 ? new Area(0, 0) : receives(depthFor(receiveDepth), asked.receiveBuffers());
        int inline = asked.inlineBytes() == 0
                ? 0
                : powerOfTwo(Math.min(asked.inlineBytes(), (int) device.limit(Limit.INLINE_BYTES)));
        return new PairAreas(
                sends,
                extended,
                receives,
                new QueuePairCapacity(
                        sends.depth(), receives.depth(), asked.sendBuffers(), receives.buffersPerReceive(), inline));
    }

    private static Area receives(int depth, int buffers) {
        return new Area(depth, powerOfTwo(buffers + TERMINATORS) * Sge.BYTES);
    }

    private static int depthFor(int entries) {
        return powerOfTwo(Math.max(MIN_DEPTH, entries));
    }

    private static int powerOfTwo(int atLeast) {
        return atLeast <= 1 ? 1 : Integer.highestOneBit(atLeast - 1) << 1;
    }

    static void require(String what, long value, long least, long most) {
        if (value < least || value > most) {
            throw new VerbsException(EINVAL, what + " must be from " + least + " to " + most + ", not " + value);
        }
    }
}
