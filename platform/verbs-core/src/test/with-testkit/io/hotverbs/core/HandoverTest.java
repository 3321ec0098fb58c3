package io.hotverbs.core;

import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.handover.Deadlines;
import io.hotverbs.core.handover.Handover;
import io.hotverbs.core.swap.Rehearsal;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.internal.PortView;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.Route;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Swapping and parking, at moments that a test can pick. */
class HandoverTest extends TwoNodes {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void aSwapBeforeEveryStepOfALossyExchangeChangesNothing(int seed) {
        connect();
        var random = new SplittableRandom(seed);
        a.tap.dropping = b.tap.dropping = _ -> random.nextInt(12) == 0;
        beforeStep = () -> (random.nextBoolean() ? a : b).swap();
        long counter = b.word(200_000);
        b.pair.receive(1, b.region, 0, 50_000);
        a.pair.send(2, a.region, 0, 50_000, SIGNALED);
        a.pair.fetchAndAdd(3, a.region, 200_000, b.region.remote(), 200_000, 1, SIGNALED);
        a.pair.read(4, a.region, 100_000, 50_000, b.region.remote(), 100_000, SIGNALED);
        a.pair.write(5, a.region, 50_000, 50_000, b.region.remote(), 50_000, SIGNALED);
        a.pair.fetchAndAdd(6, a.region, 200_008, b.region.remote(), 200_000, 1, SIGNALED);
        settle();

        assertThat(a.polled())
                .containsExactly(
                        "2 SEND 50000", "3 FETCH_AND_ADD 8", "4 READ 50000", "5 WRITE 50000", "6 FETCH_AND_ADD 8");
        assertThat(b.polled()).containsExactly("1 RECEIVE 50000");
        assertThat(a.bytes(0, 150_000)).isEqualTo(b.bytes(0, 150_000));
        assertThat(List.of(a.word(200_000), a.word(200_008), b.word(200_000)))
                .containsExactly(counter, counter + 1, counter + 2);
    }

    @Test
    void aTimerGoesOnWithTheTimeThatWasLeft() {
        connect(QueuePairAttribute.RETRY_CNT, 0);
        b.tap.dropping = _ -> true;
        a.pair.send(1, a.region, 0, 8, SIGNALED);
        run(0);
        nowNs += TIMEOUT_NS / 4;

        park(a);
        nowNs += 10 * TIMEOUT_NS;
        a.swap();
        settle();

        assertThat(nowNs).isEqualTo(11 * TIMEOUT_NS);
        assertThat(a.polled()).containsExactly("1 RETRY_EXC_ERR");
    }

    @Test
    void aParkedDeviceFreezesItsPeersRetriesAndLetsItsObjectsBeClosed() {
        connect(QueuePairAttribute.RETRY_CNT, 0);
        CompletionQueue older = b.context.createCompletionQueue(1);
        QueuePair newer = b.domain.createQueuePair(QueuePairSpec.reliable(b.completions));
        b.pair.receive(1, b.region, 0, 8);

        park(b);
        a.pair.send(2, a.region, 0, 8, SIGNALED);
        settle();
        assertThat(b.pair.receive(3, b.region, 0, 8)).isFalse();
        assertThat(b.pair.state()).isEqualTo(QueuePairState.RTS);
        assertThat(b.polled()).isEmpty();
        older.close();

        b.swap();
        settle();
        assertThat(a.polled()).containsExactly("2 SEND 8");
        assertThat(b.polled()).containsExactly("1 RECEIVE 8");
        assertThat(newer.state()).isEqualTo(QueuePairState.RESET);
    }

    @ParameterizedTest
    @CsvSource({"attach, prepare", "createQueuePair, prepare", "configure, prepare", "restore, cut"})
    void aSuccessorThatThrowsLeavesTheOldDriverServing(String method, String step) {
        connect();
        a.pair.write(1, a.region, 0, 100_000, b.region.remote(), 0, SIGNALED);

        assertThatThrownBy(() -> a.device.handover().to(throwingAt(method)))
                .hasMessageContainingAll("the " + step + " step failed", "broken " + method);
        settle();

        assertThat(a.polled()).containsExactly("1 WRITE 100000");
        assertThat(b.bytes(0, 100_000)).isEqualTo(a.bytes(0, 100_000));
    }

    @ParameterizedTest
    @EnumSource(
            value = Access.class,
            names = {"LOCAL_WRITE", "REMOTE_WRITE", "REMOTE_READ"})
    void aRehearsalStopsAProviderThatCorruptsOnlyShortRequests(Access access) {
        var misplacing = new PlainSource((card, host) -> new SimProvider().attach(card, (Host) Proxy.newProxyInstance(
                Host.class.getClassLoader(), new Class<?>[] {Host.class}, (_, method, arguments) -> {
                    Object result = method.invoke(host, arguments);
                    return result instanceof Mapping right
                                    && arguments[5].equals(access.bit())
                                    && (long) arguments[4] > Long.BYTES
                                    && (long) arguments[4] <= 64
                            ? new Mapping(right.memory(), right.base() - 1)
                            : result;
                })));

        assertThatThrownBy(() -> Rehearsal.run(
                        a.device.card().scratch(), PlainSource.sim(), misplacing, Model.SIM.identity(), 0))
                .hasMessageContaining("data arrived corrupt");
    }

    @Test
    void aRehearsalStopsAProviderThatCorruptsData() {
        Card scratch = a.device.card().scratch();
        var misplacing = new PlainSource((card, host) -> new SimProvider().attach(card, (Host) Proxy.newProxyInstance(
                Host.class.getClassLoader(), new Class<?>[] {Host.class}, (_, method, arguments) -> {
                    Object result = method.invoke(host, arguments);
                    return result instanceof Mapping right && arguments[5].equals(REMOTE_READ.bit())
                            ? new Mapping(right.memory(), right.base() - 1)
                            : result;
                })));

        assertThatThrownBy(() -> Rehearsal.run(scratch, PlainSource.sim(), misplacing, Model.SIM.identity(), 0))
                .hasMessageContaining("data arrived corrupt");
    }

    @Test
    void aDriverThatThrowsUnderTrafficLosesItsOwnDeviceOnly() {
        connect();
        a.device.handover().to(throwingAt("ringSend"));

        assertThatThrownBy(() -> a.pair.send(1, a.region, 0, 8, SIGNALED))
                .hasMessageContainingAll("is lost", "broken ringSend", "ENODEV");
        assertThatThrownBy(a::polled).hasMessageContaining("ENODEV");
        assertThatThrownBy(a.context::createProtectionDomain).hasMessageContaining("ENODEV");
        a.context.close();
        assertThat(b.pair.receive(2, b.region, 0, 8)).isTrue();
    }

    @Test
    void aPairThatIsClosedWhileParkedHasAcknowledgedWhatItsOwnerSaw() {
        connect();
        b.pair.receive(1, b.region, 0, 8);
        a.pair.send(2, a.region, 0, 8, SIGNALED);
        assertThat(b.polled()).containsExactly("1 RECEIVE 8");

        park(b);
        b.pair.close();
        run(0);

        assertThat(a.polled()).containsExactly("2 SEND 8");
    }

    private static void park(Node node) {
        assertThat(node.device.handover().park(node.device.status().source())).isTrue();
    }

    private static DriverSource throwingAt(String method) {
        return new PlainSource((Provider) sabotage(Provider.class, new SimProvider(), method));
    }

    private static Object sabotage(Class<?> type, Object real, String broken) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            if (method.getName().equals(broken)) {
                throw new IllegalStateException("broken " + broken);
            }
            try {
                Object result = method.invoke(real, arguments);
                return result instanceof Driver || result instanceof DriverQueuePair
                        ? sabotage(method.getReturnType(), result, broken)
                        : result;
            } catch (InvocationTargetException failure) {
                throw failure.getCause();
            }
        });
    }

    /** Returns the model's provider, after which each driver asks for one more ring of the card. */
    private static PlainSource withCardRing(int words) {
        return new PlainSource((card, host) -> {
            var _ = host.cardMemory().words("extra", words);
            return Model.SIM.provider().attach(card, host);
        });
    }

    @Test
    void aDryRunAndAFailedPrepareLeaveNoRingBehind() {
        Handover handover = a.device.handover();
        handover.prepareOnly(withCardRing(1), Model.SIM.identity(), Deadlines.NONE);
        assertThatThrownBy(() -> a.swapTo((_, host) -> {
                    throw new IllegalStateException("after " + host.cardMemory().words("extra", 2).length + " words");
                }))
                .hasMessageContaining("after 2 words");

        handover.to(withCardRing(3));
        assertThatThrownBy(() -> handover.to(withCardRing(4))).hasMessageContaining("has 3 words, not 4");
    }

    @Test
    void burstsAreSentOnlyWhileTheDriverInServiceReadsThem() {
        Route toA = b.port.resolve(a.port.address());
        Provider withoutBursts = (card, host) -> Model.SIM
                .provider()
                .attach(
                        new ModelledCard("plain", card.identity(), new PortView(card.link()) {
                            @Override
                            public Route resolve(Gid destination, QueuePairAttributes path) {
                                return card.link().resolve(destination, path);
                            }

                            @Override
                            public boolean acceptBursts() {
                                return false;
                            }
                        }),
                        host);
        assertThat(toA.burstBytes()).isPositive();

        a.swapTo(withoutBursts);
        a.device.handover().prepareOnly(new PlainSource(Model.SIM.provider()), Model.SIM.identity(), Deadlines.NONE);
        assertThat(toA.burstBytes()).isZero();

        a.swap();
        assertThat(toA.burstBytes()).isPositive();
    }
}
