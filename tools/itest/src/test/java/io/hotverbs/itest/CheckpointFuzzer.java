package io.hotverbs.itest;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.Provider;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;

/** A damaged checkpoint is refused, and the old driver goes on; or it is taken, and then does no harm outside the region. */
public final class CheckpointFuzzer {

    private CheckpointFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        play(bytes);
    }

    /** Returns whether it was taken. */
    static boolean play(byte[] bytes) {
        var input = new Input(bytes);
        Model model = input.oneOf(Model.SIM, Model.HIP08, Model.HFI1);
        try (var victim = new Victim(model, damaging(model.provider(), input))) {
            List<MemorySegment> sent = victim.run(0);
            try {
                victim.device.handover().to(new PlainSource(model.provider()));
            } catch (VerbsException refused) {
                victim.assertAlive();
                return false;
            }
            for (int round = 0; round < 10; round++) {
                sent.forEach(packet -> victim.deliver(reflected(packet, victim, model)));
                sent = victim.run(100_000_000);
            }
            victim.context.close();
            return true;
        }
    }

    /** The pair then talks to itself, which brings it requests and answers that fit its state. */
    private static MemorySegment reflected(MemorySegment packet, Victim victim, Model model) {
        ByteBuffer bytes = packet.asByteBuffer();
        if (model == Model.HFI1) {
            bytes.putChar(2, (char) 1);
        }
        bytes.putInt(model == Model.HFI1 ? 12 : 4, victim.pairs.getFirst().number());
        return packet;
    }

    private static Provider damaging(Provider provider, Input input) {
        return (card, host) -> (Driver) around(Driver.class, provider.attach(card, host), input);
    }

    private static Object around(Class<?> type, Object target, Input input) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            if (!method.getName().equals("checkpoint")) {
                Object result = method.invoke(target, arguments);
                return result instanceof DriverObject ? around(method.getReturnType(), result, input) : result;
            }
            ByteBuffer out = (ByteBuffer) arguments[0];
            int start = out.position();
            method.invoke(target, arguments);
            input.damage(MemorySegment.ofBuffer(out.slice(start, out.position() - start)), Integer.MAX_VALUE);
            return null;
        });
    }
}
