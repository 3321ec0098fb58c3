package io.hotverbs.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.cm.CmField;
import io.hotverbs.wire.cm.CmKind;
import io.hotverbs.wire.cm.CmMessage;
import io.hotverbs.wire.pcap.Summary;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Whatever the connection manager is sent, it throws nothing, keeps to its backlog, and goes on answering. */
public final class MessageFuzzer {

    private static final int PORT = 7;
    private static final int BACKLOG = 3;
    private static final int MOST_MESSAGES = 12;
    private static final int MARKER = 0x7e57_7e57;

    private MessageFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws InterruptedException {
        play(bytes);
    }

    /** Returns the kinds of message that the device has sent. */
    static Set<CmKind> play(byte[] bytes) throws InterruptedException {
        var input = new Input(bytes);
        var log = new ByteArrayOutputStream();
        PrintStream errors = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try (var victim = new Victim(Model.SIM, Model.SIM.provider())) {
            Listener listener = victim.context.listen(PORT, BACKLOG);
            List<CmMessage> heard = new ArrayList<>();
            victim.context.dial(newPair(victim), Victim.PEER, PORT);
            catchUp(victim, heard);
            List<ConnectionRequest> open = new ArrayList<>();
            for (int sent = 0; sent < MOST_MESSAGES && input.hasMore(); sent++) {
                MemorySegment packet = encode(plausible(input, heard));
                input.damage(packet, CmMessage.PACKET_BYTES);
                var _ = Summary.of(packet, 0, CmMessage.PACKET_BYTES);
                victim.deliver(packet);
                catchUp(victim, heard);
                listener.await(Duration.ZERO).ifPresent(open::add);
                if (!open.isEmpty() && input.oneOf(true, false)) {
                    answer(open.removeFirst(), input, victim);
                }
                victim.assertAlive();
            }
            assertThat(log.toString(UTF_8)).doesNotContain("ERROR");
            return heard.stream().map(CmMessage::kind).collect(Collectors.toSet());
        } finally {
            System.setErr(errors);
        }
    }

    private static QueuePair newPair(Victim victim) {
        return victim.domain.createQueuePair(
                QueuePairSpec.reliable(victim.completions).sendDepth(1).receiveDepth(1));
    }

    private static void answer(ConnectionRequest request, Input input, Victim victim) {
        try {
            switch (input.below(3)) {
                case 0 -> request.accept(newPair(victim));
                case 1 -> request.accept(newPair(victim)).disconnect();
                default -> request.reject();
            }
        } catch (VerbsException lapsed) {
            assertThat(lapsed.errno()).as(lapsed.getMessage()).isEqualTo(Errno.ENOENT);
        }
    }

    private static CmMessage plausible(Input input, List<CmMessage> heard) {
        var message = new CmMessage(input.oneOf(CmKind.values()), 0).set(CmField.SENDER_ID, 1 + input.below(6));
        if (message.kind() == CmKind.REQ) {
            return message.set(CmField.REQ_PORT_SPACE, 0x106)
                    .set(CmField.REQ_PORT, PORT)
                    .set(CmField.REQ_MTU, 3)
                    .set(CmField.REQ_SENDER_GID_LOW, Victim.PEER.low())
                    .set(CmField.REQ_RECEIVER_GID_LOW, 1);
        }
        return message.set(
                        CmField.RECEIVER_ID,
                        heard.get(input.below(heard.size())).get(CmField.SENDER_ID))
                .set(CmField.REJ_REASON, input.oneOf(8, 26, 28));
    }

    private static MemorySegment encode(CmMessage message) {
        MemorySegment packet = MemorySegment.ofArray(new byte[CmMessage.PACKET_BYTES]);
        message.encode(packet, 0, 0);
        return packet;
    }

    /** Messages are taken in order, so when a stray DREQ has had its answer, all before it has been dealt with. */
    private static void catchUp(Victim victim, List<CmMessage> heard) {
        victim.deliver(encode(new CmMessage(CmKind.DREQ, MARKER)
                .set(CmField.SENDER_ID, MARKER)
                .set(CmField.RECEIVER_ID, MARKER)));
        for (boolean answered = false; !answered; LockSupport.parkNanos(1)) {
            for (MemorySegment packet : victim.run(0)) {
                CmMessage message = CmMessage.decode(new Packet(), packet, 0, (int) packet.byteSize());
                if (message != null && message.transaction() == MARKER) {
                    answered = true;
                } else if (message != null) {
                    heard.add(message);
                }
            }
        }
    }
}
