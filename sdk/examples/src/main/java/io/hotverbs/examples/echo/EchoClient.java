package io.hotverbs.examples.echo;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The shell command {@code example:echo HOST TEXT}. */
@Component(
        service = EchoClient.class,
        configurationPid = "example.echo",
        property = {"osgi.command.scope=example", "osgi.command.function=echo"})
public final class EchoClient {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Device device;

    @Activate
    public EchoClient(@Reference(name = "device", target = "(verbs.device.name=sim0)") Device device) {
        this.device = device;
    }

    /** Returns what the {@link EchoServer} at an address answers. */
    public String echo(String host, String text) throws InterruptedException {
        byte[] message = text.getBytes(UTF_8);
        if (message.length > EchoServer.MESSAGE_BYTES) {
            throw new IllegalArgumentException(
                    "a message has at most " + EchoServer.MESSAGE_BYTES + " bytes, not " + message.length);
        }
        try (Context context = device.open()) {
            ProtectionDomain domain = context.createProtectionDomain();
            CompletionQueue completions = context.createCompletionQueue(2);
            QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
            MemoryRegion question = domain.allocate(EchoServer.MESSAGE_BYTES);
            MemoryRegion answer = domain.allocate(EchoServer.MESSAGE_BYTES, Access.LOCAL_WRITE);
            question.memory().copyFrom(MemorySegment.ofArray(message));

            context.dial(pair, Gid.parse(host), EchoServer.PORT).awaitEstablished();
            Instant deadline = Instant.now().plus(PATIENCE);
            retry(deadline, () -> pair.receive(1, answer, 0, answer.length()));
            retry(deadline, () -> pair.send(2, question, 0, message.length, SendFlags.NONE));
            var length = new AtomicLong();
            retry(
                    deadline,
                    () -> completions.poll(1, completion -> {
                                if (!completion.succeeded()) {
                                    throw new VerbsException(Errno.EIO, completion.explain());
                                }
                                length.set(completion.length());
                            })
                            > 0);
            return new String(answer.memory().asSlice(0, length.get()).toArray(JAVA_BYTE), UTF_8);
        }
    }

    private static void retry(Instant deadline, BooleanSupplier attempt) {
        while (!attempt.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new VerbsException(Errno.ETIMEDOUT, "the server has not answered");
            }
            Thread.onSpinWait();
        }
    }
}
