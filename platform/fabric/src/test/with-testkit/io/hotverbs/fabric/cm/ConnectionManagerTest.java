package io.hotverbs.fabric.cm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Rack;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.admin.PacketInfo;
import io.hotverbs.verbs.admin.Recording;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the kit's rules leave out: two cards, lost messages, limits and parking. */
class ConnectionManagerTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Rack rack = new Rack(Model.SIM);
    private final Rack.Slot client = rack.plugSpare();
    private final Rack.Slot server = rack.plugSpare();
    private final Context near = client.device().open();
    private final Context far = server.device().open();
    private final Listener listener = far.listen(0, 2);

    @AfterEach
    void unplug() {
        rack.close();
    }

    private static QueuePair newPair(Context context) {
        return context.createProtectionDomain()
                .createQueuePair(QueuePairSpec.reliable(context.createCompletionQueue(128)));
    }

    private Connection dial() {
        return near.dial(newPair(near), server.device().gid(), listener.port());
    }

    private ConnectionRequest request() throws InterruptedException {
        return listener.await(PATIENCE).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"CM_REQ", "CM_REP", "CM_RTU", "CM_DREQ", "CM_DREP"})
    void aLostMessageIsMadeUpFor(String lost) throws InterruptedException {
        Recording seen = client.probe.record();
        client.probe.drop(lost, 1);
        Connection call = dial();
        Connection accepted = request().accept(newPair(far)).awaitEstablished();
        call.awaitEstablished().disconnect();

        assertThat(accepted.awaitEnd(PATIENCE)).isTrue();
        await().until(() ->
                seen.packets().stream().anyMatch(packet -> packet.name().equals("CM_DREP") && !packet.dropped()));
        assertThat(seen.packets()).filteredOn(PacketInfo::dropped).hasSize(1);
        assertThat(listener.await(Duration.ZERO)).isEmpty();
    }

    @Test
    void aLostRejectionIsRepeatedWithoutAskingTheApplicationAgain() throws InterruptedException {
        client.probe.drop("CM_REJ", 1);
        Connection call = dial();
        request().reject((byte) 42);

        assertThatThrownBy(call::awaitEstablished)
                .hasMessageContaining(server.device().gid() + " port " + listener.port() + ": its application refused");
        assertThat(call.privateData()).startsWith(42, 0);
        assertThat(listener.await(Duration.ZERO)).isEmpty();
    }

    @Test
    void halfOpenConnectionsAreBoundedAndOneThatIsGivenUpMakesRoom() throws InterruptedException {
        Connection first = dial();
        ConnectionRequest lapsing = request();
        dial();
        request();
        assertThatThrownBy(dial()::awaitEstablished).hasMessageContaining("too many half-open connections");

        first.close();
        Connection fourth = dial();
        request().accept(newPair(far));

        assertThat(fourth.awaitEstablished().state()).isEqualTo(ConnectionState.ESTABLISHED);
        assertThatThrownBy(() -> lapsing.accept(newPair(far))).hasMessageContaining("has lapsed");
    }

    @Test
    void thePathThatTheClientAsksForHoldsForBoth() throws InterruptedException {
        QueuePair accepting = newPair(far);
        near.dial(
                newPair(near),
                server.device().gid(),
                listener.port(),
                ConnectionOptions.DEFAULT
                        .with(QueuePairAttribute.TRAFFIC_CLASS, 106)
                        .with(QueuePairAttribute.SERVICE_LEVEL, 3)
                        .with(QueuePairAttribute.TIMEOUT, 17)
                        .with(QueuePairAttribute.PATH_MTU, Mtu.MTU_512));
        request().accept(accepting);

        assertThat(accepting.query().toString())
                .contains("TRAFFIC_CLASS=106", "SERVICE_LEVEL=3", "TIMEOUT=17", "PATH_MTU=MTU_512");
    }

    @Test
    void aHalfMadeConnectionOutlastsSwapsAndParking() throws InterruptedException {
        Connection call = dial();
        ConnectionRequest request = request();
        server.swap();
        client.park();
        Connection accepted = request.accept(newPair(far));
        server.swap();
        assertThat(call.state()).isEqualTo(ConnectionState.CONNECTING);
        client.swap();

        assertThat(List.of(call.awaitEstablished(), accepted.awaitEstablished()))
                .extracting(Connection::state)
                .containsOnly(ConnectionState.ESTABLISHED);
    }

    @Test
    void aPeerThatIsPulledEndsItsConnectionsAndWakesItsOwnWaiters() throws InterruptedException {
        Connection call = dial();
        request().accept(newPair(far)).awaitEstablished();
        var waiter = new FutureTask<>(() -> listener.await(Duration.ofDays(1)));
        Thread waiting = Thread.ofPlatform().start(waiter);
        await().until(() -> waiting.getState() == Thread.State.TIMED_WAITING);
        server.unplug();

        assertThat(call.awaitEnd(PATIENCE)).isTrue();
        assertThatThrownBy(waiter::get).hasMessageContaining("ENODEV");
    }
}
