package io.hotverbs.bench.blocking;

import io.hotverbs.programs.ReplyRate;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;

/** One end of the service. Its arguments are {@code WAY,LOAD,warm} or {@code WAY,LOAD,fresh}, its role, and a shared folder. */
public final class BlockingEnd {
    private static final Duration FRESH_WARM_UP = Duration.ofSeconds(3);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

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
            Thread.sleep(LOOK_AGAIN);
        }
        System.out.println(measure(dial, load, test[2].equals("warm")));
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

    private static double measure(Callable<ByteChannel> dial, Load load, boolean warmsUp) throws Exception {
        var rate = new ReplyRate();
        for (int client = 0; client < load.clients; client++) {
            inBackground(dial.call(), true, server -> load.ask(server, rate::onReply));
        }
        if (warmsUp) {
            rate.warmUp();
        } else {
            Thread.sleep(FRESH_WARM_UP);
        }
        return load.figureOf(rate.measurePerSecond());
    }
}
