package io.hotverbs.provider.hip08.abi;

/** The layout of the one 64-bit store by which the driver tells the adapter of a queue's progress. */
public final class Doorbell {

    /** Its place in the register page. */
    public static final int OFFSET = 0x230;

    public static final int SEND = 0;
    public static final int RECEIVE = 1;
    public static final int SHARED_RECEIVE = 2;
    public static final int CONSUMED = 3;
    public static final int ARM = 4;

    public static final Field QUEUE = new Field("queue", 23, 0);
    public static final Field COMMAND = new Field("command", 27, 24);

    // For work queues.
    public static final Field HEAD = new Field("head", 47, 32);
    public static final Field SERVICE_LEVEL = new Field("service_level", 50, 48);

    // For completion queues.
    public static final Field CONSUMER_INDEX = new Field("consumer_index", 55, 32);
    public static final Field SOLICITED_ONLY = Field.bit("solicited_only", 56);
    public static final Field SEQUENCE = new Field("cmd_sn", 58, 57);

    private Doorbell() {}

    /** Returns the lower half of a doorbell. */
    public static long to(int queue, int command) {
        return QUEUE.pack(queue) | COMMAND.pack(command);
    }
}
