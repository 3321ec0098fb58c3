package io.hotverbs.bench.peers;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Aeron IPC. Each message is copied in and out, as a SEND is. For the rate the server streams, and the client counts.
 * The server does the media driver's work whenever it must wait for room, so that no third thread needs a core.
 */
public final class AeronEnd {
    private static final int OFFERS_PER_DUTY_CYCLE = 1 << 14;

    private final UnsafeBuffer message = new UnsafeBuffer(ByteBuffer.allocateDirect(Timing.MESSAGE_BYTES));
    private final FragmentHandler copyOut = (buffer, offset, length, _) -> message.putBytes(0, buffer, offset, length);
    private final Runnable driver;
    private final ExclusivePublication out;
    private final Image in;
    private int offers;

    private AeronEnd(Aeron aeron, boolean isServer, Runnable driver) {
        this.driver = driver;
        out = aeron.addExclusivePublication(CommonContext.IPC_CHANNEL, isServer ? 1 : 2);
        Subscription subscription = aeron.addSubscription(CommonContext.IPC_CHANNEL, isServer ? 2 : 1);
        while (subscription.hasNoImages() || !out.isConnected()) {
            driver.run();
        }
        in = subscription.imageAtIndex(0);
    }

    public static void main(String[] arguments) {
        var end = new Timing.End(arguments);
        String folder = end.shared().resolve("aeron").toString();
        if (end.isServer()) {
            serve(end, folder);
        }
        try (Aeron aeron = Aeron.connect(new Aeron.Context().aeronDirectoryName(folder));
                var _ = end.pin()) {
            var client = new AeronEnd(aeron, false, Thread::onSpinWait);
            System.out.println(
                    end.test().equals("latency")
                            ? Timing.oneWayUs(client::send, client::receive)
                            : 1e3 * Timing.perNs(client::receiveMany));
        }
    }

    private static void serve(Timing.End end, String folder) {
        // Terms of 4 MiB were a little quicker than those of 1 MiB, or the default 64.
        MediaDriver driver = MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(folder)
                .threadingMode(ThreadingMode.INVOKER)
                .ipcTermBufferLength(4 << 20)
                .termBufferSparseFile(false));
        Aeron aeron = Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(folder)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver.sharedAgentInvoker()));
        var server = new AeronEnd(aeron, true, () -> {
            driver.sharedAgentInvoker().invoke();
            aeron.conductorAgentInvoker().invoke();
        });
        boolean answers = end.test().equals("latency");
        try (var _ = end.pin()) {
            while (true) {
                if (answers) {
                    server.receive();
                }
                server.send();
            }
        }
    }

    private void send() {
        while (out.offer(message) < 0) {
            driver.run();
        }
        if (++offers % OFFERS_PER_DUTY_CYCLE == 0) {
            driver.run();
        }
    }

    private void receive() {
        for (int polls = 1; in.poll(copyOut, 1) == 0; polls++) {
            if (polls % OFFERS_PER_DUTY_CYCLE == 0) {
                driver.run();
            }
        }
    }

    private long receiveMany() {
        long count = 0;
        for (int poll = 0; poll < 256; poll++) {
            count += in.poll(copyOut, 256);
        }
        return count;
    }
}
