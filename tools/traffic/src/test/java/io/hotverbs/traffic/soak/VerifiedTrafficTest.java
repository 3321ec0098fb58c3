package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import java.lang.foreign.Arena;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The soak's checks fire when a provider really does wrong. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class VerifiedTrafficTest {
    @Parameter
    boolean sharedReceives;

    /** Sees each call into a driver and its objects, and may replace the result. */
    private interface Meddler {
        Object after(String method, Object[] arguments, Object result);
    }

    private static Object meddled(Class<?> type, Object real, Meddler meddler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            Object result = meddler.after(method.getName(), arguments, method.invoke(real, arguments));
            return result instanceof DriverCompletionQueue
                    ? meddled(DriverCompletionQueue.class, result, meddler)
                    : result;
        });
    }

    private Tally run(Meddler meddler) {
        var card = new ModelledCard(
                "card", new CardIdentity("sim", "", "1", Set.of()), new LocalSwitch().plug(new Gid(0, 1)));
        var device = new ManagedDevice(card, System::nanoTime, new SplittableRandom(1), () -> {});
        device.handover().to(new DriverSource() {
            @Override
            public String id() {
                return "meddled:1";
            }

            @Override
            public String writes() {
                return "any";
            }

            @Override
            public boolean isWithdrawn() {
                return false;
            }

            @Override
            public Driver attach(Card to, Host host) {
                return (Driver) meddled(
                        Driver.class, new SimProvider().attach(to, (Host) meddled(Host.class, host, meddler)), meddler);
            }
        });
        try (Context context = device.newHandle().open()) {
            var traffic = LocalFlow.between(
                    context,
                    context,
                    new SoakPlan("sim", Map.of(), "local", 2, sharedReceives, 9000, 0, 0, 0, 0, Duration.ZERO, 1));
            try (var worker = new Worker<>("test", traffic::run)) {
                while (traffic.tally.messages.get() < 2000 && !worker.isDone()) {
                    Thread.onSpinWait();
                }
                traffic.finish();
                return worker.result();
            }
        }
    }

    @Test
    void soundTrafficCountsNoFault() {
        Tally tally = run((_, _, result) -> result);

        assertThat(tally.messages).hasValueGreaterThanOrEqualTo(2000);
        assertThat(List.of(tally.lost, tally.duplicated, tally.reordered, tally.corrupt))
                .containsOnly(0L);
    }

    @Test
    void writesThatLandElsewhereAreCorrupt() {
        assertThat(run(divert(REMOTE_WRITE)).corrupt).isPositive();
    }

    @Test
    void atomicsThatDoNotReachTheirCounterAreLost() {
        assertThat(run(divert(REMOTE_ATOMIC)).lost).isPositive();
    }

    private static Meddler divert(Access access) {
        return (_, arguments, result) -> result instanceof Mapping right && arguments[5].equals(access.bit())
                ? new Mapping(Arena.ofAuto().allocate(right.memory().byteSize(), Long.BYTES), right.base())
                : result;
    }

    @Test
    void aCompletionThatComesTwiceIsDuplicated() {
        assertThat(run(onTwoCompletions((entries, count) -> {
                            entries[count].id = entries[0].id;
                            entries[count].opcode = entries[0].opcode;
                            entries[count].queuePairNumber = entries[0].queuePairNumber;
                            return count + 1;
                        }))
                        .duplicated)
                .isPositive();
    }

    @Test
    void completionsThatChangePlacesAreReordered() {
        assertThat(run(onTwoCompletions((entries, count) -> {
                            Collections.swap(Arrays.asList(entries), 0, 1);
                            return count;
                        }))
                        .reordered)
                .isPositive();
    }

    /** Changes each poll that starts with two completions of one send queue, and has room for another. */
    private static Meddler onTwoCompletions(BiFunction<CompletionEntry[], Integer, Integer> change) {
        return (method, arguments, result) -> method.equals("poll")
                        && arguments[0] instanceof CompletionEntry[] entries
                        && result instanceof Integer count
                        && count >= 2
                        && count < (int) arguments[1]
                        && entries[0].queuePairNumber == entries[1].queuePairNumber
                        && !entries[0].opcode.isReceive()
                        && !entries[1].opcode.isReceive()
                ? change.apply(entries, count)
                : result;
    }
}
