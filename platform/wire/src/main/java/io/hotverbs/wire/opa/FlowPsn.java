package io.hotverbs.wire.opa;

/** The numbers of TID data packets: a generation of 20 bits above a sequence of 11. */
public final class FlowPsn {

    /** The last sequence number is kept for RESYNC, so a generation holds this many packets. */
    public static final int PACKETS_PER_GENERATION = 0x7ff;

    /** The generation of a flow that nobody holds. */
    public static final int UNUSED = 0xf_ffff;

    private static final int SEQUENCE_BITS = 11;

    private FlowPsn() {}

    public static int of(int generation, int sequence) {
        return (generation << SEQUENCE_BITS) | sequence;
    }

    public static int generation(int psn) {
        return psn >>> SEQUENCE_BITS;
    }

    public static int sequence(int psn) {
        return psn & PACKETS_PER_GENERATION;
    }

    public static int nextGeneration(int generation) {
        return (generation + 1) % UNUSED;
    }

    public static int before(int psn) {
        return (psn - 1) & Integer.MAX_VALUE;
    }

    /** Returns the PSN of the RESYNC that asks to leave a generation: the one before the next generation's first. */
    public static int resyncFrom(int generation) {
        return before(of(nextGeneration(generation), 0));
    }

    /** Returns the generation that a RESYNC asks for. */
    public static int resyncTarget(int psn) {
        return generation((psn + 1) & Integer.MAX_VALUE);
    }

    public static String toString(int psn) {
        return generation(psn) + ":" + sequence(psn);
    }
}
