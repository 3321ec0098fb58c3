package io.hotverbs.traffic;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.fabric.CardModel;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.cm.GsiQueuePair;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import java.lang.foreign.Arena;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiFunction;

/** Sim cards on one local link, whose drivers a test can make misbehave. */
public final class MeddledCards implements AutoCloseable {

    /** Sees each call into a driver, its completion queues and its host, and may replace the result. */
    public interface Meddler {
        Object after(String method, Object[] arguments, Object result);
    }

    public static final Meddler SOUND = (_, _, result) -> result;

    private final LocalSwitch network = new LocalSwitch();
    private final List<Runnable> unplugs = new ArrayList<>();

    public Device plug(Meddler meddler) {
        int number = unplugs.size() + 1;
        var port = network.plug(new Gid(0, number));
        var gsi = GsiQueuePair.open(port, CardModel.SIM.newCmFraming());
        var card = new ModelledCard("card" + number, new CardIdentity("sim", "", "1", Set.of()), port);
        var device = new ManagedDevice(card, System::nanoTime, new SplittableRandom(number), () -> {});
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
        device.startProgressThread();
        unplugs.add(() -> {
            device.shutDown("the test is over");
            gsi.close();
        });
        return device.newHandle();
    }

    private static Object meddled(Class<?> type, Object real, Meddler meddler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            Object result;
            try {
                result = meddler.after(method.getName(), arguments, method.invoke(real, arguments));
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
            return result instanceof DriverCompletionQueue
                    ? meddled(DriverCompletionQueue.class, result, meddler)
                    : result;
        });
    }

    /** Sends the remote accesses of one kind to memory that nobody looks at. */
    public static Meddler divert(Access access) {
        return (_, arguments, result) -> result instanceof Mapping right && arguments[5].equals(access.bit())
                ? new Mapping(Arena.ofAuto().allocate(right.memory().byteSize(), Long.BYTES), right.base())
                : result;
    }

    /** Changes the result of each poll of the driver that has brought at least one completion, and has room for another. */
    public static Meddler onPoll(BiFunction<CompletionEntry[], Integer, Integer> change) {
        return (method, arguments, result) -> method.equals("poll")
                        && arguments[0] instanceof CompletionEntry[] entries
                        && result instanceof Integer count
                        && count > 0
                        && count < (int) arguments[1]
                ? change.apply(entries, count)
                : result;
    }

    @Override
    public void close() {
        unplugs.forEach(Runnable::run);
    }
}
