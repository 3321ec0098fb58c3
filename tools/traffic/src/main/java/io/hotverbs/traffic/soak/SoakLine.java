package io.hotverbs.traffic.soak;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import java.util.SplittableRandom;

/**
 * One connection of a {@link SoakClient}. Each round WRITEs a stretch of the pattern, READs it back, adds 1 to a counter
 * and SENDs the stretch, which the server returns. So everything that the server's device does shows here.
 */
final class SoakLine {

    private static final int REQUESTS_PER_ROUND = 4;

    private final QueuePair pair;
    private final SoakProtocol protocol;
    private final MemoryRegion pattern;
    private final MemoryRegion memory;
    private final RemoteRegion remote;
    private final SplittableRandom random;
    private final SoakClient.Findings findings;
    private final long[] starts = new long[SoakProtocol.SLOTS];
    private final long[] lengths = new long[SoakProtocol.SLOTS];

    /** How many rounds have their receive posted, how many requests are posted and completed, and how many echoes are back. */
    private long rounds;

    private long posted;
    private long completed;
    private long echoes;

    SoakLine(
            QueuePair pair,
            SoakProtocol protocol,
            MemoryRegion pattern,
            MemoryRegion memory,
            RemoteRegion remote,
            SplittableRandom random,
            SoakClient.Findings findings) {
        this.pair = pair;
        this.protocol = protocol;
        this.pattern = pattern;
        this.memory = memory;
        this.remote = remote;
        this.random = random;
        this.findings = findings;
    }

    private static int slotOf(long round) {
        return (int) (round % SoakProtocol.SLOTS);
    }

    boolean isSettled() {
        return echoes >= rounds && completed >= REQUESTS_PER_ROUND * rounds;
    }

    /** Returns whether it has begun a round. */
    boolean pump(boolean wantsMore) {
        int slot = slotOf(rounds);
        boolean begins = wantsMore
                && rounds - Math.min(echoes, completed / REQUESTS_PER_ROUND) < SoakProtocol.SLOTS
                && pair.receive(rounds, memory, protocol.messageAt(slot), protocol.size());
        if (begins) {
            starts[slot] = random.nextLong(pattern.length() - protocol.size() + 1);
            lengths[slot] = random.nextLong(protocol.size() + 1L);
            rounds++;
        }
        while (posted < REQUESTS_PER_ROUND * rounds && post(posted / REQUESTS_PER_ROUND)) {
            posted++;
        }
        return begins;
    }

    private boolean post(long round) {
        int slot = slotOf(round);
        return switch ((int) (posted % REQUESTS_PER_ROUND)) {
            case 0 ->
                pair.write(posted, pattern, starts[slot], lengths[slot], remote, protocol.copyAt(slot), SendFlags.NONE);
            case 1 ->
                pair.read(
                        posted,
                        memory,
                        protocol.copyAt(slot),
                        lengths[slot],
                        remote,
                        protocol.copyAt(slot),
                        SendFlags.NONE);
            case 2 -> pair.fetchAndAdd(posted, memory, protocol.wordAt(slot), remote, 0, 1, SendFlags.NONE);
            default ->
                pair.sendWithImmediate(posted, pattern, starts[slot], lengths[slot], (int) round, SendFlags.NONE);
        };
    }

    void onCompletion(Completion completion) {
        findings.messages++;
        if (completion.opcode().isReceive()) {
            int slot = slotOf(echoes);
            findings.compare(Integer.toUnsignedLong(completion.immediate()), echoes++ & 0xffff_ffffL);
            check(protocol.messageAt(slot), completion.length(), slot);
            return;
        }
        long round = completed / REQUESTS_PER_ROUND;
        findings.reordered += completion.id() == completed++ ? 0 : 1;
        if (completion.opcode() == CompletionOpcode.READ) {
            check(protocol.copyAt(slotOf(round)), lengths[slotOf(round)], slotOf(round));
        } else if (completion.opcode() == CompletionOpcode.FETCH_AND_ADD) {
            // A counter that is ahead has been added to twice.
            findings.compare(round, memory.memory().get(JAVA_LONG, protocol.wordAt(slotOf(round))));
        }
    }

    private void check(long at, long length, int slot) {
        findings.bytes += 2 * length;
        findings.corrupt +=
                memory.memory().asSlice(at, length).mismatch(pattern.memory().asSlice(starts[slot], lengths[slot])) < 0
                        ? 0
                        : 1;
    }
}
