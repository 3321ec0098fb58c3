package io.hotverbs.bench.blocking;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.channels.ByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** One end of the service. Its arguments are {@code WAY,LOAD,warm} or {@code WAY,LOAD,fresh}, its role, and a shared folder. */
public final class BlockingEnd {
    private static final Duration FRESH_WARM_UP = Duration.ofSeconds(3);
    private static final Duration RUN = Duration.ofMillis(250);
    private static final Duration MEASURED = Duration.ofSeconds(2);
    private static final int MOST_WARM_UP_RUNS = 80;
    private static final int QUIET_RUNS = 4;
    private static final long QUIET_COMPILER_MS = 5;

    private final LongAdder replies = new LongAdder();
    private volatile boolean rests;

    private BlockingEnd() {}

    public static void main(String[] arguments) throws Exception {
        String[] test = arguments[0].split(",", -1);
        var way = new Way(test[0]);
        Load load = Load.valueOf(test[1]);
        Path listening = Path.of(arguments[2], "listening");
        if (arguments[1].equals("server")) {
            Callable<ByteChannel> accept = way.listen();
            Files.createFile(listening);
            while (true) {
                inBackground(accept.call(), false, load::serve);
            }
        }
        Callable<ByteChannel> dial = way.dialler();
        while (!Files.exists(listening)) {
            Thread.sleep(RUN);
        }
        System.out.println(new BlockingEnd().measure(dial, load, test[2].equals("warm")));
        Runtime.getRuntime().halt(0);
    }

    private interface Talk {
        void on(ByteChannel channel) throws IOException;
    }

    /** A failure ends the process, so that it gives no figure. For a server, that is how each test ends. */
    private static void inBackground(ByteChannel channel, boolean complains, Talk talk) {
        Thread.ofPlatform().start(() -> {
            try {
                talk.on(channel);
            } catch (IOException failure) {
                if (complains) {
                    System.err.println(failure);
                }
                Runtime.getRuntime().halt(1);
            }
        });
    }

    private double measure(Callable<ByteChannel> dial, Load load, boolean warmsUp) throws Exception {
        for (int client = 0; client < load.clients; client++) {
            inBackground(dial.call(), true, server -> load.ask(server, this::onReply));
        }
        if (warmsUp) {
            warmUp();
        } else {
            Thread.sleep(FRESH_WARM_UP);
        }
        long before = replies.sum();
        long startNs = System.nanoTime();
        Thread.sleep(MEASURED);
        return load.figureOf((replies.sum() - before) * 1e9 / (System.nanoTime() - startNs));
    }

    private void onReply() {
        replies.increment();
        while (rests) {
            LockSupport.parkNanos(RUN.toNanos() / 10);
        }
    }

    /** Runs and rests in turn until the compiler is idle. */
    private void warmUp() throws InterruptedException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int run = 0, quiet = 0; run < MOST_WARM_UP_RUNS && quiet < QUIET_RUNS; run++) {
            long compiledMs = compiler.getTotalCompilationTime();
            rests = true;
            Thread.sleep(RUN);
            rests = false;
            Thread.sleep(RUN);
            quiet = compiler.getTotalCompilationTime() - compiledMs <= QUIET_COMPILER_MS ? quiet + 1 : 0;
        }
    }
}
