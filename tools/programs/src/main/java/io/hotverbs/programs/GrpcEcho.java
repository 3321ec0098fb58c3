package io.hotverbs.programs;

import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;

/**
 * An echo service on gRPC with TLS, on localhost. KEYS is a file of {@link SelfSigned}.
 *
 * <pre>
 * serve KEYS PORT      prints "listening on PORT"
 * measure KEYS PORT    prints the unary calls per second of one thread, with 200 bytes each way
 * </pre>
 */
public final class GrpcEcho implements BindableService {
    private static final int MEASURED_BYTES = 200;
    private static final int MOST_CHECKED_BYTES = 100_000;
    private static final int STREAMED_AT_ONCE = 8;

    private static final MethodDescriptor<byte[], byte[]> UNARY = method("Unary", MethodType.UNARY);
    private static final MethodDescriptor<byte[], byte[]> STREAM = method("Stream", MethodType.BIDI_STREAMING);

    public static void main(String[] arguments) throws Exception {
        var keys = new SelfSigned(Path.of(arguments[1]));
        int port = Integer.parseInt(arguments[2]);
        if (arguments[0].equals("serve")) {
            ServerCredentials tls = keys.forServer();
            Server server = Grpc.newServerBuilderForPort(port, tls)
                    .addService(new GrpcEcho())
                    .build()
                    .start();
            System.out.println("listening on " + server.getPort());
            server.awaitTermination();
            return;
        }
        ChannelCredentials tls = keys.forClient();
        Channel channel = Grpc.newChannelBuilderForAddress("localhost", port, tls)
                .disableRetry()
                .build();
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
            System.err.println("failed: " + failure);
            System.exit(1);
        });
        measure(channel);
    }

    private static void measure(Channel channel) throws InterruptedException {
        var rate = new ReplyRate();
        var request = new byte[MEASURED_BYTES];
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                request[0]++;
                requireEcho(request, ClientCalls.blockingUnaryCall(channel, UNARY, CallOptions.DEFAULT, request));
                rate.onReply();
            }
        });
        System.out.println(rate.warmUp().measurePerSecond());
    }

    private static void requireEcho(byte[] request, byte[] reply) {
        if (!Arrays.equals(request, reply)) {
            throw new IllegalStateException("a reply differs from its request");
        }
    }

    /** Two loops of checked calls, each for a thread. They throw at the first failure. */
    public static final class Calls {
        public final LongAdder unary = new LongAdder();
        public final LongAdder streamed = new LongAdder();

        private final Channel channel;
        private final AtomicBoolean goesOn = new AtomicBoolean(true);

        public Calls(Channel channel) {
            this.channel = channel;
        }

        public void unary() {
            RandomGenerator random = RandomGenerator.getDefault();
            while (goesOn.get()) {
                byte[] request = draw(random);
                requireEcho(request, ClientCalls.blockingUnaryCall(channel, UNARY, CallOptions.DEFAULT, request));
                unary.increment();
            }
        }

        /** Makes one call, which lasts until {@link #stop}. */
        public void streaming() {
            RandomGenerator random = RandomGenerator.getDefault();
            BlockingClientCall<byte[], byte[]> call =
                    ClientCalls.blockingBidiStreamingCall(channel, STREAM, CallOptions.DEFAULT);
            try {
                var requests = new byte[STREAMED_AT_ONCE][];
                while (goesOn.get()) {
                    Arrays.setAll(requests, _ -> draw(random));
                    for (byte[] request : requests) {
                        call.write(request);
                    }
                    for (byte[] request : requests) {
                        requireEcho(request, call.read());
                        streamed.increment();
                    }
                }
                call.halfClose();
                if (call.read() != null) {
                    throw new IllegalStateException("the stream has a reply too many");
                }
            } catch (InterruptedException | StatusException failure) {
                throw new IllegalStateException(failure);
            }
        }

        public void stop() {
            goesOn.set(false);
        }

        private static byte[] draw(RandomGenerator random) {
            var bytes = new byte[random.nextInt(MOST_CHECKED_BYTES)];
            random.nextBytes(bytes);
            return bytes;
        }
    }

    @Override
    public ServerServiceDefinition bindService() {
        return ServerServiceDefinition.builder("Echo")
                .addMethod(UNARY, ServerCalls.asyncUnaryCall((request, replies) -> {
                    replies.onNext(request);
                    replies.onCompleted();
                }))
                .addMethod(STREAM, ServerCalls.asyncBidiStreamingCall((StreamObserver<byte[]> replies) -> replies))
                .build();
    }

    private static MethodDescriptor<byte[], byte[]> method(String name, MethodType type) {
        var bytes = new MethodDescriptor.Marshaller<byte[]>() {
            @Override
            public InputStream stream(byte[] value) {
                return new ByteArrayInputStream(value);
            }

            @Override
            public byte[] parse(InputStream stream) {
                try {
                    return stream.readNBytes(stream.available());
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        };
        return MethodDescriptor.newBuilder(bytes, bytes)
                .setFullMethodName("Echo/" + name)
                .setType(type)
                .build();
    }
}
