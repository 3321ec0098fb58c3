package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.programs.GrpcEcho;
import io.hotverbs.programs.SelfSigned;
import io.hotverbs.verbs.Counter;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The server is an unchanged program behind {@code hotverbs run}. The client is in this JVM, whose card the test can swap. */
@Tag("thorough")
class GrpcIT extends SandboxedTest {
    @AutoClose
    private final Hotverbs runtime = Hotverbs.start(Map.of("hotverbs.default.cards", "false"));

    @Test
    void noCallOverTlsFailsThroughTenSwaps() throws Exception {
        SelfSigned keys = SelfSigned.create(folder.resolve("keys.p12"));
        Sandbox.Run server = Java.verbose(hotverbs).start(GrpcEcho.class, "serve", keys.file(), 0);
        SelectorProvider provider = runtime.service(SelectorProvider.class);
        EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory(provider));
        ManagedChannel channel = NettyChannelBuilder.forAddress("localhost", Java.awaitPort(server), keys.forClient())
                .eventLoopGroup(loop)
                .channelFactory(() -> new NioSocketChannel(provider))
                .disableRetry()
                .build();
        var calls = new GrpcEcho.Calls(channel);
        List<CompletableFuture<Void>> loops = List.of(
                CompletableFuture.runAsync(calls::unary, Thread::startVirtualThread),
                CompletableFuture.runAsync(
                        calls::streaming, task -> Thread.ofPlatform().start(task)));
        try {
            awaitMore(calls, loops);
            for (int swap = 0; swap < 10; swap++) {
                runtime.admin().swap("nio-shm", swap % 2 == 0 ? "sim:0.2.0" : "sim:0.2.1");
                awaitMore(calls, loops);
            }
        } finally {
            calls.stop();
            try {
                loops.forEach(CompletableFuture::join);
            } finally {
                channel.shutdownNow();
                var _ = loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
            }
        }

        assertThat(runtime.admin().history())
                .filteredOn(swap -> swap.from() != null && swap.failure() == null)
                .hasSize(10);
        assertThat(runtime.device("nio-shm").counters().get(Counter.BYTES_SENT)).isGreaterThan(1_000_000);
        assertThat(Java.stop(server).err()).contains("1 by shm, 0 by udp, 0 by a real card, 0 by TCP");
    }

    private static void awaitMore(GrpcEcho.Calls calls, List<CompletableFuture<Void>> loops) {
        long unary = calls.unary.sum();
        long streamed = calls.streamed.sum();
        await().atMost(Duration.ofMinutes(1))
                .failFast(() -> loops.stream().anyMatch(CompletableFuture::isDone))
                .until(() -> calls.unary.sum() > unary + 10 && calls.streamed.sum() > streamed + 10);
    }
}
