package io.hotverbs.itest.consumer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Provider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** A provider that is sim but for the one fault that its bundle's {@code Fault} header names, such as {@code prepare hangs}. */
@Component
public final class Saboteur implements Provider {
    /** A hang lasts while this system property is {@code true}. One that has begun sets it so. */
    public static final String HANGING = "saboteur.hanging";

    /** While this system property is set, the faults of the stages {@code traffic}, {@code post}, {@code poll} and {@code modify} strike. */
    public static final String ARMED = "saboteur.armed";

    private static final long STALL_NS = 20_000_000;
    private static final long NEW_FIELD = 0x5ab07e04L;

    private final Provider sim;
    private final String fault;
    private final AtomicBoolean hasHung = new AtomicBoolean();

    @Activate
    public Saboteur(BundleContext context, @Reference(target = "(component.name=*SimProvider)") Provider sim) {
        this.sim = sim;
        this.fault = context.getBundle().getHeaders().get("Fault");
        strikeIn("activation");
    }

    private void strikeIn(String stage) {
        if (fault.equals(stage + " throws")) {
            throw new IllegalStateException("sabotage in " + stage);
        }
        if (fault.equals(stage + " throws once") && !hasHung.getAndSet(true)) {
            throw new IllegalStateException("sabotage in " + stage);
        }
        if (fault.equals(stage + " sleeps")) {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        }
        if (fault.equals(stage + " stalls")) {
            LockSupport.parkNanos(STALL_NS);
        }
        if (fault.equals(stage + " spins")) {
            for (long startNs = System.nanoTime(); System.nanoTime() - startNs < STALL_NS; ) {
                Thread.onSpinWait();
            }
        }
        if (fault.equals(stage + " hangs") && !hasHung.getAndSet(true)) {
            System.setProperty(HANGING, "true");
            while (Boolean.getBoolean(HANGING)) {
                var _ = Thread.interrupted();
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    @Override
    public Driver attach(Card card, Host host) {
        boolean rehearses = card.name().endsWith("(scratch)");
        boolean findsNewField = "sim.2".equals(host.format());
        Driver driver = sim.attach(card, fault.equals("corrupts") ? corrupting(host) : host);
        return intercept(
                Driver.class,
                (method, arguments) -> {
                    if (method.equals("progress") && (rehearses || System.getProperty(ARMED) != null)) {
                        strikeIn(rehearses ? "rehearsal" : "traffic");
                    }
                    if (method.equals("createQueuePair") && !rehearses) {
                        strikeIn("prepare");
                    }
                },
                driver,
                result -> switch (result) {
                    case DriverQueuePair pair -> sabotaged(pair, rehearses, findsNewField);
                    case DriverCompletionQueue queue
                    when fault.equals("poll misreports") && !rehearses -> misreporting(queue);
                    case null, default -> result;
                });
    }

    private static DriverCompletionQueue misreporting(DriverCompletionQueue queue) {
        var polled = new AtomicReference<CompletionEntry[]>();
        return intercept(
                DriverCompletionQueue.class,
                (method, arguments) -> polled.set(method.equals("poll") ? (CompletionEntry[]) arguments[0] : null),
                queue,
                result -> {
                    if (polled.get() != null && System.getProperty(ARMED) != null) {
                        polled.get()[0].status = CompletionStatus.GENERAL_ERR;
                    }
                    return result;
                });
    }

    /** The completion queues are restored before this. */
    private DriverQueuePair sabotaged(DriverQueuePair pair, boolean rehearses, boolean findsNewField) {
        return intercept(
                DriverQueuePair.class,
                (method, arguments) -> {
                    if (method.equals("checkpoint") && fault.equals("has a newer format")) {
                        ((ByteBuffer) arguments[0]).putLong(NEW_FIELD);
                    } else if (method.equals("restore")
                            && findsNewField
                            && ((ByteBuffer) arguments[0]).getLong() != NEW_FIELD) {
                        throw new IllegalStateException("the new field is missing");
                    } else if (method.equals("restore") && !rehearses) {
                        strikeIn("restore");
                    } else if (method.equals("moveTo") && !rehearses && System.getProperty(ARMED) != null) {
                        strikeIn("modify");
                    } else if (method.equals("postSend") && !rehearses && System.getProperty(ARMED) != null) {
                        strikeIn("post");
                    }
                },
                pair,
                result -> result);
    }

    /** Spoils the byte before each packet of a WRITE. */
    private static Host corrupting(Host host) {
        return intercept(
                Host.class,
                (method, arguments) -> {
                    if (method.equals("translate")
                            && (int) arguments[5] == Access.REMOTE_WRITE.bit()
                            && (long) arguments[4] > 0) {
                        long address = (long) arguments[3];
                        Mapping target = host.translate(
                                (int) arguments[0], (int) arguments[1], (int) arguments[2], address, 1, (int)
                                        arguments[5]);
                        target.memory().set(JAVA_BYTE, address - target.base() - 1, (byte) 0x55);
                    }
                },
                host,
                result -> result);
    }

    private static <T> T intercept(
            Class<T> type, BiConsumer<String, Object[]> before, T target, UnaryOperator<Object> after) {
        return type.cast(Proxy.newProxyInstance(
                Saboteur.class.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    before.accept(method.getName(), arguments);
                    try {
                        return after.apply(method.invoke(target, arguments));
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }));
    }
}
