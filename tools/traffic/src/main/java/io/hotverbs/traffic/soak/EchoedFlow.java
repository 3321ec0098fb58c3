package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.RemoteRegion;

/**
 * A flow to a {@link SoakServer}, whose memory cannot be looked at. So each round WRITEs a stretch of the pattern, READs
 * it back, adds 1 to a counter, and SENDs the stretch, which the server returns to the same queue pair.
 */
final class EchoedFlow extends Flow {

    private static final int ROUND = 4;

    /** One short of the server's rounds, so that a WRITE waits for the READ of what it overwrites. */
    static final int MAX_WINDOW = ROUND * SoakProtocol.SLOTS - 1;

    private final SoakProtocol protocol;
    private final RemoteRegion server;
    private long start;
    private long length;

    EchoedFlow(SoakEnd end, QueuePair pair, SoakProtocol protocol, RemoteRegion server) {
        super(end, pair, end, pair, LOCAL_WRITE);
        this.protocol = protocol;
        this.server = server;
    }

    @Override
    Message draw(long number) {
        long copy = protocol.copyAt((int) (number / ROUND % SoakProtocol.SLOTS));
        return switch ((int) (number % ROUND)) {
            case 0 -> {
                start = random.nextInt(SoakEnd.PATTERN_STARTS);
                length = drawLength();
                yield new Message(number, Opcode.WRITE, start, length, server, copy, null);
            }
            case 1 -> new Message(number, Opcode.READ, start, length, server, copy, null);
            case 2 -> new Message(number, Opcode.FETCH_AND_ADD, 0, Long.BYTES, server, 0, null);
            default -> new Message(number, Opcode.SEND_WITH_IMMEDIATE, start, length, server, 0, null);
        };
    }

    @Override
    boolean mayEndAt(long number) {
        return number % ROUND == 0;
    }

    /** The server's receives have room for the payload only. */
    @Override
    boolean sendsHeaders() {
        return false;
    }

    @Override
    void onArrival(Completion echo) {
        tally.countMessage(echo.length());
        super.onArrival(echo);
    }

    @Override
    void onFailure(Completion completion) {
        throw new WorkloadException(completion.explain());
    }
}
