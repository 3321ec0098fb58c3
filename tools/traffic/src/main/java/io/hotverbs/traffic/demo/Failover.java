package io.hotverbs.traffic.demo;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.traffic.DemoListener;
import io.hotverbs.traffic.FailoverResult;
import io.hotverbs.traffic.FileResult;
import io.hotverbs.traffic.Progress;
import io.hotverbs.traffic.file.FileErrors;
import io.hotverbs.traffic.file.FileStream;
import io.hotverbs.traffic.file.Source;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The demo's last part. Each side has an hfi1 and a hip08, and the sender's hfi1 is pulled out in mid-file. */
public final class Failover implements AutoCloseable {
    /** Asks for a receiver. */
    public record Order() {}

    record Listening(List<Gid> addresses, int port) {}

    record Received(String sha256, int activations) {}

    private static final List<String> MODELS = List.of("hfi1", "hip08");

    private static final Progress UNWATCHED = new Progress() {
        @Override
        public void onNote(String note) {}

        @Override
        public void onProgress(double fraction, long bytes, Duration elapsed) {}
    };

    private final Testbed testbed;
    private final List<String> names;
    private final ComponentInstance<RoamingConsumer> consumer;

    private Failover(Services services, Testbed testbed) {
        this.testbed = testbed;
        names = MODELS.stream()
                .map(model -> testbed.plug(name -> CardSpec.of(name, model).link("shm"), Map.of())
                        .name())
                .toList();
        consumer = new ComponentInstance<>(services, RoamingConsumer.class, RoamingConsumer.PID, names);
    }

    static FailoverResult send(Services services, Source source, DemoListener listener) {
        try (var testbed = new Testbed(services, "demo");
                var side = new Failover(services, testbed)) {
            return Partner.inProcess(services.context(), receiver -> side.stream(source, receiver, listener));
        }
    }

    private FailoverResult stream(Source source, ControlChannel receiver, DemoListener listener) {
        receiver.say(new Order());
        Listening server = receiver.expect(Listening.class);
        try (VerbsChannel channel =
                VerbsChannel.connect(consumer.instance().devices(names), server.addresses(), server.port())) {
            String from = modelOf(channel.device().name());
            FileResult sent = new FileStream(channel, listener)
                    .send(
                            new Halved(source, () -> {
                                listener.onNote("  the sender's " + from + " is pulled out");
                                testbed.pull(channel.device().name());
                            }),
                            "");
            Received received = receiver.expect(Received.class);
            return new FailoverResult(
                    sent.bytes(),
                    sent.sha256(),
                    received.sha256(),
                    from,
                    modelOf(sent.device()),
                    Math.max(consumer.activations(), received.activations()),
                    sent.seconds());
        } catch (IOException failure) {
            Waits.checkInterrupt();
            throw FileErrors.cannot("send", "the stream", failure);
        }
    }

    private String modelOf(String device) {
        return MODELS.get(names.indexOf(device));
    }

    public static void receive(Services services, ControlChannel sender) {
        try (var testbed = new Testbed(services, "demo");
                var side = new Failover(services, testbed)) {
            List<Device> devices = side.consumer.instance().devices(side.names);
            try (VerbsServer server = VerbsServer.listen(devices, 0);
                    var _ = new Worker<>("demo-sender", () -> closeWhenGone(sender, server))) {
                sender.say(new Listening(devices.stream().map(Device::gid).toList(), server.port()));
                FileResult received = new FileStream(server.accept(), UNWATCHED)
                        .receive(Channels.newChannel(OutputStream.nullOutputStream()), "", () -> {});
                sender.say(new Received(received.sha256(), side.consumer.activations()));
            }
        } catch (IOException failure) {
            throw FileErrors.cannot("receive", "the stream", failure);
        }
    }

    /** The sender says nothing more, so this returns only by failing. */
    private static Record closeWhenGone(ControlChannel sender, VerbsServer server) {
        try (server) {
            return sender.expectOneOf(List.of(), Duration.ofDays(365));
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
