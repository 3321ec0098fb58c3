package io.hotverbs.shell.arguments;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Option;

/** The flags that make a link unreliable. */
public final class FaultOptions {
    @Option(
            names = "--loss",
            paramLabel = "P",
            converter = ProbabilityConverter.class,
            description = "Probability that a packet is dropped.")
    public double loss;

    @Option(
            names = "--duplication",
            paramLabel = "P",
            converter = ProbabilityConverter.class,
            description = "Probability that a packet arrives twice.")
    public double duplication;

    @Option(
            names = "--reordering",
            paramLabel = "P",
            converter = ProbabilityConverter.class,
            description = "Probability that a packet is overtaken.")
    public double reordering;

    @Option(
            names = "--delay",
            paramLabel = "TIME",
            converter = DelayConverter.class,
            description = "How long packets are held back, such as 200us or 5ms.")
    public Duration delay = Duration.ZERO;

    // Drawn from the ints, so that it is short to retype and exact in any JSON reader.
    @Option(names = "--seed", paramLabel = "N", description = "Seed of the random choices (default: random).")
    public long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
}
