package io.hotverbs.embedded.sockets;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.embedded.Hotverbs;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same random calls give the same results and exceptions on verbs as on the JDK's sockets. */
class DifferentialIT {
    private static final int STEPS = 60;

    @AutoClose
    private static final Hotverbs HOTVERBS = Sockets.startRuntime();

    @TempDir
    Path folder;

    @Test
    void someSeeds() throws Exception {
        compare(0, 60);
    }

    @Test
    @Tag("thorough")
    void manySeeds() throws Exception {
        compare(60, 1500);
    }

    private void compare(int firstSeed, int endSeed) throws Exception {
        try (var file = FileChannel.open(Files.write(folder.resolve("file"), Sockets.randomBytes(100_000)))) {
            for (int seed = firstSeed; seed < endSeed; seed++) {
                List<String> expected = play(Sockets.Kind.JDK, file, seed);
                List<String> actual = play(Sockets.Kind.VERBS, file, seed);
                for (int line = 0; line < expected.size(); line++) {
                    List<String> before = expected.subList(0, line);
                    int failedSeed = seed;
                    assertThat(actual.get(line))
                            .as(() -> "seed " + failedSeed + ", after\n" + String.join("\n", before) + "\n")
                            .isEqualTo(expected.get(line));
                }
            }
        }
    }

    private static List<String> play(Sockets.Kind kind, FileChannel file, long seed) throws Exception {
        try (var sockets = new Sockets(kind, HOTVERBS)) {
            return new SocketPlayer(sockets, file, seed).play(STEPS);
        }
    }
}
