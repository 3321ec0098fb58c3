package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.opa.Frame;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** OPFN, and which requests are converted once it has succeeded. */
class NegotiationTest extends TwoCards {
    @Test
    @DisplayName("scenario 4: what context 1 says of itself")
    void parameters() {
        connect(100);
        write(1, 0, 8);

        finishWith("1 WRITE");
        assertThat(b.polled()).isEmpty();
        Packet request = wire.first("OPFN").ordinary();
        assertThat(List.of(request.address, (long) request.remoteKey, request.swapOrAdd, request.compare))
                .containsExactly(0xFFFFFFFFFFFFFFFFL, 0L, 0L, 0x018007EE02201841L);
        assertThat(wire.first("ATOMIC_ACKNOWLEDGE").ordinary().originalValue).isEqualTo(0x018007EE02201841L);
    }

    @Test
    @DisplayName("scenario 5: a peer without E is never asked")
    void peerWithoutOpfn() {
        connectPlainly();
        write(1, 0, 8);
        rest();

        assertAMebibyteTakes256Psns();
        assertThat(wire.all("OPFN")).isEmpty();
    }

    @Test
    @DisplayName("scenario 5, G2: a peer without TID RDMA replies with the code alone")
    void peerWithoutTidRdma() {
        flagsOfB = Set.of("opfn");
        connect(100);
        write(1, 0, 8);
        rest();

        assertAMebibyteTakes256Psns();
        assertThat(wire.only("ATOMIC_ACKNOWLEDGE").ordinary().originalValue).isEqualTo(0x1);
    }

    private void assertAMebibyteTakes256Psns() {
        write(2, 0, MIB);
        finishWith("1 WRITE", "2 WRITE");
        assertThat(wire.only("WRITE_LAST").ordinary().psn
                        - wire.only("WRITE_FIRST").ordinary().psn
                        + 1)
                .isEqualTo(256);
    }

    @ParameterizedTest
    @DisplayName("scenario 6: size and alignment")
    @CsvSource(textBlock = """
            WRITE, 258048,  0,  0, WRITE_FIRST
            WRITE, 262144,  0,  0, TID_WRITE_REQ
            WRITE, 262145,  0,  0, WRITE_FIRST
            WRITE, 262144,  0, 64, WRITE_FIRST
            WRITE, 262144,  1,  0, TID_WRITE_REQ
            READ,  262144,  0,  1, TID_READ_REQ
            READ,  262144, 64,  0, READ_REQUEST
            """)
    void conversion(String verb, int length, int local, int remote, String firstPacket) {
        negotiate();
        if (verb.equals("WRITE")) {
            near.write(1, a.region, local, length, b.region.remote(), remote, SIGNALED);
            b.expect(remote, a, local, length);
        } else {
            near.read(1, a.region, local, length, b.region.remote(), remote, SIGNALED);
            a.expect(local, b, remote, length);
        }

        finishWith("1 " + verb);
        assertThat(wire.lines()).startsWith(firstPacket + " 100");
    }

    @Test
    @DisplayName("scenario 6: a WRITE with immediate data is ordinary")
    void immediateData() {
        negotiate();
        far.receive(1, b.region, 0, 0);
        near.writeWithImmediate(1, a.region, 0, 262144, b.region.remote(), 0, 7, SIGNALED);
        b.expect(0, a, 0, 262144);

        finishWith("1 WRITE");
        assertThat(wire.lines()).startsWith("WRITE_FIRST 100");
    }

    @ParameterizedTest
    @DisplayName("scenario 6, G5: paths on which all is ordinary")
    @ValueSource(strings = {"16B", "GRH", "MTU 2048"})
    void unfitPath(String path) {
        switch (path) {
            case "16B" -> addressOfB = new Gid(0, 0xc000);
            case "GRH" -> addressOfB = new Gid(1, 2);
            default -> set(QueuePairAttribute.PATH_MTU, Mtu.MTU_2048);
        }
        negotiate();
        write(1, 0, 262144);
        read(2, MIB, 262144);

        finishWith("1 WRITE", "2 READ");
        assertThat(wire.lines()).noneMatch(line -> line.startsWith("TID_"));
        Frame frame = wire.only("WRITE_FIRST").frame();
        assertThat(List.of(frame.wide, frame.global)).containsExactly(path.equals("16B"), path.equals("GRH"));
    }

    @Test
    @DisplayName("scenario 6: loopback is ordinary")
    void loopback() {
        plug();
        near = a.newPair();
        far = a.newPair();
        b.newPair();
        join(100);
        near.write(1, a.region, 0, 0, a.region.remote(), 0, SIGNALED);
        rest();
        near.write(2, a.region, 0, 262144, a.region.remote(), MIB, SIGNALED);
        a.expect(MIB, a, 0, 262144);

        finishWith("1 WRITE", "2 WRITE");
        assertThat(a.shown("tid_rdma")).isEqualTo("negotiated");
        assertThat(wire.all("WRITE_FIRST")).hasSize(1);
    }

    @Test
    @DisplayName("scenario 6: what is posted before the negotiation stays ordinary")
    void postedEarly() {
        connect(100);
        write(1, 0, 262144);
        write(2, MIB, 262144);
        rest();
        write(3, 2 * MIB, 262144);

        finishWith("1 WRITE", "2 WRITE", "3 WRITE");
        assertThat(wire.all("WRITE_FIRST")).hasSize(2);
        assertThat(wire.all("TID_WRITE_REQ")).hasSize(1);
    }

    @Test
    @DisplayName("F6: a flushed OPFN request gives its slot back, and leaves no completion")
    void flushedRequest() {
        connect(97);
        for (int life = 0; life < 3; life++) {
            wire.loseAll(packet -> packet.is("OPFN"));
            write(1, 0, 8);
            rest();
            assertThat(wire.all("OPFN")).hasSize(2 * (life + 1));
            for (int id = 0; id < 15; id++) {
                assertThat(near.write(2, a.region, 0, 8, b.region.remote(), 0, SIGNALED))
                        .isTrue();
            }
            move(near, QueuePairState.ERROR);
            assertThat(a.polled()).hasSize(16).containsOnly("1 WRITE", "2 WR_FLUSH_ERR");
            wire.mend();
            b.port.arrivals.clear();
            Stream.of(near, far).forEach(pair -> move(pair, QueuePairState.RESET));
            join(97);
        }
        greet();
        write(3, 0, MIB);

        finishWith("3 WRITE");
        assertThat(wire.lines()).startsWith("TID_WRITE_REQ 100");
    }

    /** Retired silently and no more, the request would leave the responder waiting for its PSN for ever. */
    @Test
    void aRequestThatRanOutOfRetriesDoesNotBlockTheConnection() {
        flagsOfB = Set.of("opfn");
        connect(100);
        wire.loseAll(packet -> packet.is("OPFN"));
        write(1, 0, 8);
        settle();
        assertThat(wire.all("OPFN")).hasSize(8);
        assertThat(near.state()).isEqualTo(QueuePairState.RTS);

        wire.mend();
        write(2, 0, MIB);

        finishWith("1 WRITE", "2 WRITE");
    }

    @Test
    void aConnectionThatIsOlderThanTheExtensionStaysOrdinary() {
        plug();
        Stream.of(a, b).forEach(station -> station.swapTo(Model.HFI1_PLAIN));
        QueuePair old = negotiate();
        Stream.of(a, b).forEach(station -> station.swapTo(Model.HFI1));
        QueuePair young = negotiate();

        write(old, 1, 0, MIB);
        rest();
        write(old, 2, 0, MIB);
        rest();
        write(young, 3, MIB, MIB);

        finishWith("1 WRITE", "2 WRITE", "3 WRITE");
        assertThat(wire.only("TID_WRITE_REQ").tid().verbsQueuePair).isEqualTo(far.number());
    }

    @Test
    void aDriverWithoutTheExtensionCannotTakeANegotiatedConnection() {
        negotiate();
        write(1, 0, MIB);

        assertThatThrownBy(() -> a.swapTo(Model.HFI1_PLAIN))
                .hasMessageContaining("queue pair " + near.number() + " has negotiated TID RDMA, and needs tidrdma");
        finishWith("1 WRITE");
    }
}
