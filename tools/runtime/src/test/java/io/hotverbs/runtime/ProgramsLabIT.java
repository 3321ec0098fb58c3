package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Netty's own socket tests, Kafka and Spark, each in a network namespace whose loopback shows what has stayed on TCP. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ProgramsLabIT {
    private static final double FEW_MB = 5;

    /** Netty's SocketChannelEOFTest twice reads 32 MiB from a {@code java.net.ServerSocket} of its own, which is not covered. */
    private static final double NETTYS_PLAIN_MB = 2 * (32 << 20) / 1e6;

    @TempDir
    Path folder;

    @BeforeAll
    static void needsTheLab() {
        Tool.assumeLab();
    }

    private String run(String program) throws Exception {
        Path runner = Sandbox.SCRIPT.resolveSibling("../shared/programs/run");
        return Tool.run(
                folder, "env", "HOTVERBS_NO_BUILD=1", runner.toString(), program, Sandbox.SCRIPT.toString(), "run");
    }

    private static double loopbackMb(String output) {
        return Double.parseDouble(output.lines().toList().getLast().replace("loopback_mb ", ""));
    }

    @Test
    void netty() throws Exception {
        String output = run("netty");

        assertThat(output).contains(" 72 tests successful", " 0 tests failed");
        assertThat(loopbackMb(output) - NETTYS_PLAIN_MB).isBetween(0.0, FEW_MB);
    }

    @Test
    void kafka() throws Exception {
        String output = run("kafka");

        assertThat(output).contains("500000 records sent", ", 500000, ");
        assertThat(loopbackMb(output)).isLessThan(FEW_MB);
    }

    @Test
    void spark() throws Exception {
        String output = run("spark");

        assertThat(output).contains("shuffled 400000000 bytes");
        assertThat(loopbackMb(output)).isLessThan(FEW_MB);
    }
}
