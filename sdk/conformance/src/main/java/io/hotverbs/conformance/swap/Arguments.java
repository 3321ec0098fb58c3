package io.hotverbs.conformance.swap;

import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a device its own handles back, since it accepts no others. */
final class Arguments {
    private Arguments() {}

    static Object[] unwrapAll(Object @Nullable [] arguments) {
        return arguments == null
                ? new Object[0]
                : Stream.of(arguments).map(Arguments::unwrap).toArray();
    }

    private static Object unwrap(Object argument) {
        return switch (argument) {
            case QueuePairSpec spec -> copyOf(spec);
            case CompletionQueueSpec spec -> copyOf(spec);
            case Destination to ->
                new Destination((AddressHandle) unwrap(to.address()), to.queuePairNumber(), to.queueKey());
            case Proxy proxy
            when Proxy.getInvocationHandler(proxy) instanceof Interleaver.Wrapper wrapper -> wrapper.handle;
            default -> argument;
        };
    }

    private static QueuePairSpec copyOf(QueuePairSpec spec) {
        QueuePairCapacity sizes = spec.capacity();
        QueuePairSpec copy = QueuePairSpec.of(
                        spec.type(), (CompletionQueue) unwrap(spec.sendCompletions()), (CompletionQueue)
                                unwrap(spec.receiveCompletions()))
                .sendDepth(sizes.sendDepth())
                .receiveDepth(sizes.receiveDepth())
                .sendBuffers(sizes.sendBuffers())
                .receiveBuffers(sizes.receiveBuffers())
                .inlineBytes(sizes.inlineBytes());
        spec.sharedReceives().ifPresent(shared -> copy.sharedReceives((SharedReceiveQueue) unwrap(shared)));
        return spec.signalsAll() ? copy.signalAll() : copy;
    }

    private static CompletionQueueSpec copyOf(CompletionQueueSpec spec) {
        CompletionQueueSpec copy = CompletionQueueSpec.of(spec.capacity()).vector(spec.vector());
        spec.channel().ifPresent(channel -> copy.channel((CompletionChannel) unwrap(channel)));
        Object attachment = spec.attachment();
        return attachment == null ? copy : copy.attachment(attachment);
    }
}
