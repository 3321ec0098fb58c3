package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.file.FileErrors;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The second process of the demo: takes the stream, and swaps its provider when it is told to. */
public final class DemoReceiver {
    /** Asks for a receiver that saves to an existing file, or to none. */
    public record Order(DemoPart act, @Nullable String file) {}

    record SwapNow() {}

    record Swapped(String from, String to, long pauseNs) {
        static Swapped of(SwapReport report) {
            return new Swapped(
                    String.valueOf(report.from()), report.to(), report.pause().toNanos());
        }
    }

    record Finish() {}

    record Received(String sha256, int restarts) {}

    record Goodbye() {}

    /** The stream's own deadline is what notices a silent sender. */
    private static final Duration ORDER_DEADLINE = Duration.ofDays(365);

    private DemoReceiver() {}

    public static void serve(Services services, Order order, ControlChannel sender) {
        Path file = order.file() == null ? null : Path.of(order.file());
        if (file != null) {
            // By then the sender has renamed it, unless the sender has died.
            file.toFile().deleteOnExit();
        }
        try (var testbed = new Testbed(services, "demo");
                var side = new DemoSide(services, testbed, order.act())) {
            var stream = new SlotStream(side.context(), sender);
            try (var swaps = new Worker<>("demo-swaps", () -> swapOnOrder(side, sender))) {
                save(stream, file, swaps);
                swaps.result();
            }
            sender.say(new Received(stream.finishHash(), side.restarts()));
            sender.expect(Goodbye.class);
        }
    }

    private static boolean swapOnOrder(DemoSide side, ControlChannel sender) {
        try {
            while (sender.expectOneOf(List.of(SwapNow.class, Finish.class), ORDER_DEADLINE) instanceof SwapNow) {
                sender.say(Swapped.of(side.swap()));
            }
            return true;
        } catch (VerbsException failure) {
            sender.sayFailure(failure.reason());
            throw failure;
        }
    }

    private static void save(SlotStream stream, @Nullable Path file, Worker<Boolean> swaps) {
        try (WritableByteChannel out = file == null ? null : FileChannel.open(file, StandardOpenOption.WRITE)) {
            while (stream.receive(slot -> write(slot, out))) {
                swaps.isDone();
            }
        } catch (IOException failure) {
            throw FileErrors.cannot("write", "the copy", failure);
        }
    }

    private static void write(ByteBuffer data, @Nullable WritableByteChannel out) {
        try {
            while (out != null && data.hasRemaining()) {
                out.write(data);
            }
        } catch (IOException failure) {
            throw FileErrors.cannot("write", "the copy", failure);
        }
    }
}
