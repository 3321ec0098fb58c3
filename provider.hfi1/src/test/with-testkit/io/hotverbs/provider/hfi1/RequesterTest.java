package io.hotverbs.provider.hfi1;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.wire.Packet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ordinary RC requester on Omni-Path. */
class RequesterTest extends TwoCards {
    @Test
    @DisplayName("scenario 27: ACK requests, and one packet alone after a timeout")
    void sendOne() {
        connectPlainly();
        wire.loseAll(packet -> packet.ordinary().psn > 116);
        send(1, 0, 40 * PAGE, SIGNALED);
        rest();
        assertThat(wire.log.stream()
                        .map(Sent::ordinary)
                        .filter(packet -> packet.ackRequested)
                        .map(packet -> packet.psn))
                .containsExactly(116, 132, 139);
        assertThat(wire.only("ACKNOWLEDGE")).hasToString("ACKNOWLEDGE 116");

        wire.mend();
        wire.log.clear();

        finishWith("1 SEND");
        assertThat(wire.lines()).startsWith("SEND_MIDDLE 117", "ACKNOWLEDGE 117", "SEND_MIDDLE 118", "SEND_MIDDLE 119");
        Sent probe = wire.log.getFirst();
        assertThat(probe.ordinary().ackRequested).isTrue();
        assertThat(List.of(probe.sourceOffset(), probe.timeNs())).containsExactly(69632L, TIMEOUT_NS);
    }

    @Test
    @DisplayName("scenario 28: a READ is asked again from its first missing response")
    void readRestart() {
        connectPlainly();
        wire.lose("READ_RESPONSE_MIDDLE 102");
        read(1, 0, 16384);

        finishWith("1 READ");
        Packet again = wire.only("READ_REQUEST 102").ordinary();
        assertThat(List.of(again.address - b.region.address(), again.messageLength))
                .containsExactly(8192L, 8192L);
    }

    @Test
    @DisplayName("scenario 29: credits")
    void credits() {
        connectPlainly();
        IntStream.range(0, 3).forEach(id -> far.receive(id, b.region, 0, 8));
        IntStream.range(0, 6).forEach(id -> near.send(id, a.region, 0, 8, SIGNALED));

        runAlone(a);
        assertThat(wire.lines()).containsExactly("SEND_ONLY 100");
        runAlone(b);
        runAlone(a);

        Packet ack = wire.only("ACKNOWLEDGE").ordinary();
        assertThat(List.of(ack.msn, ack.syndrome)).containsExactly(1, 2);
        assertThat(wire.all("SEND_ONLY")).map(send -> send.ordinary().psn).containsExactly(100, 101, 102, 103);
    }

    @Test
    void aSharedReceiveQueueLiftsTheCreditLimit() {
        flagsOfB = Set.of();
        plug();
        SharedReceiveQueue shared = b.domain.createSharedReceiveQueue(1, 1);
        near = a.newPair();
        far = b.domain.createQueuePair(QueuePairSpec.reliable(b.completions).sharedReceives(shared));
        join(100);
        shared.receive(0, b.region, 0, 8);
        IntStream.range(0, 16).forEach(id -> near.send(id, a.region, 0, 8, SIGNALED));

        runAlone(b);
        runAlone(a);

        assertThat(wire.only("ACKNOWLEDGE").ordinary().syndrome).isEqualTo(31);
        assertThat(wire.all("SEND_ONLY")).hasSize(16);
    }

    @Test
    void responsesGoBeforeRequests() {
        connectPlainly();
        b.port.refusesToSend = true;
        far.write(1, b.region, MIB, 8, a.region.remote(), MIB, SIGNALED);
        a.expect(MIB, b, MIB, 8);
        read(2, 0, 2 * PAGE);
        rest();

        b.port.refusesToSend = false;

        finishWith("2 READ");
        assertThat(wire.lines())
                .startsWith("READ_REQUEST 100", "READ_RESPONSE_FIRST 100", "READ_RESPONSE_LAST 101", "WRITE_ONLY 100");
    }

    @Test
    @DisplayName("F5: after a link reset, one packet goes alone")
    void linkReset() {
        connectPlainly();
        wire.loseAll(_ -> true);
        write(1, 0, 8 * PAGE);
        rest();
        wire.mend();
        wire.log.clear();

        a.device.resetLink();
        rest();

        assertThat(wire.lines()).startsWith("WRITE_FIRST 100", "ACKNOWLEDGE 100", "WRITE_MIDDLE 101");
        assertThat(a.polled()).containsExactly("1 WRITE");
        b.assertMemoryAsExpected();
    }

    @Test
    void aLinkResetInMidSegmentLosesNothing() {
        negotiate();
        write(1, 0, MIB);
        runAlone(b);
        runAlone(a);

        b.device.resetLink();

        finishWith("1 WRITE");
        assertThat(count(near, Counter.TID_RESYNCS)).isEqualTo(1);
    }

    @Test
    void theEarlyEditionHasNoLinkReset() {
        plug();
        a.swapTo(Model.HFI1_PLAIN);

        assertThatThrownBy(a.device::resetLink).hasMessageContaining("does not offer LINK_RESET");
    }

    @Test
    @DisplayName("G9: a SEND that invalidates restarts in mid-message")
    void sendWithInvalidate() {
        connectPlainly();
        FastRegion fast = b.domain.createFastRegion();
        far.fastRegister(0, fast, b.memory, SendFlags.NONE, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
        far.receive(1, b.region, 0, 4 * PAGE);
        wire.lose("SEND_MIDDLE 102");
        near.sendWithInvalidate(1, a.region, 0, 4 * PAGE, fast.remote().key(), SIGNALED);
        b.expect(0, a, 0, 4 * PAGE);
        near.write(2, a.region, MIB, 8, fast.remote(), MIB, SIGNALED);

        finishWith("1 SEND", "2 REM_ACCESS_ERR");
        assertThat(wire.after(wire.first("NAK")).stream().limit(2).map(Sent::toString))
                .containsExactly("SEND_MIDDLE 102", "SEND_LAST_INVALIDATE 103");
        assertThat(wire.all("SEND_FIRST")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"false, REM_ACCESS_ERR", "true, WRITE"})
    void keysChangeAsTheyArePostedUnlessAnInvalidationIsFenced(boolean fenced, String afterInvalidation) {
        connectPlainly();
        wire.loseAll(packet -> packet.is("READ_REQUEST"));
        read(1, 0, 8);
        FastRegion fast = a.domain.createFastRegion();

        near.fastRegister(2, fast, a.memory, SIGNALED, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
        RemoteRegion opened = fast.remote();
        far.write(3, b.region, 0, 8, opened, 0, SIGNALED);
        rest();
        assertThat(a.polled()).isEmpty();
        near.invalidate(4, opened.key(), fenced ? SendFlags.FENCE : SendFlags.NONE);
        far.write(5, b.region, 0, 8, opened, 0, SIGNALED);
        rest();

        assertThat(b.polled()).containsExactly("3 WRITE", "5 " + afterInvalidation);
    }
}
