package io.hotverbs.shell.commands;

import io.hotverbs.conformance.Operator;
import io.hotverbs.conformance.SpareCard;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Has the user's program plug and pull the spare cards that the kit needs beside a real one. */
record ProgramOperator(Services services, Path program, KitOperator swapper) implements Operator {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration BETWEEN_SCANS = Duration.ofMillis(50);

    @Override
    public List<String> deviceNames() {
        return DeviceLease.names(services.bundle());
    }

    @Override
    public SpareCard plugSpare() {
        String name = finish(start("plug")).strip();
        services.requireHardware().rescan();
        Device device = DeviceLease.of(services.bundle(), name).device();
        return new SpareCard() {
            @Override
            public Device device() {
                return device;
            }

            @Override
            public void swap() {
                swapper.swap(name);
            }

            @Override
            public void setLinkUp(boolean up) {
                finish(start(up ? "up" : "down", name));
            }

            // Linux may wait for this process to let go of the card, so the program may only have begun to remove it.
            @Override
            public void unplug() {
                finish(start("unplug", name));
                long startNs = System.nanoTime();
                while (device.state() != DeviceState.LOST
                        && System.nanoTime() - startNs < PATIENCE.toNanos()
                        && !Thread.currentThread().isInterrupted()) {
                    LockSupport.parkNanos(BETWEEN_SCANS.toNanos());
                    services.requireHardware().rescan();
                }
            }
        };
    }

    private Process start(String... arguments) {
        try {
            return new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                            .toList())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException failure) {
            throw new VerbsException(Errno.EIO, Reasons.of(failure), failure);
        }
    }

    private String finish(Process run) {
        try {
            if (!run.waitFor(PATIENCE) || run.exitValue() != 0) {
                throw new VerbsException(
                        Errno.EIO,
                        program + (run.isAlive() ? " has not ended in " + PATIENCE.toSeconds() + " s" : " has failed"));
            }
            return run.inputReader().lines().findFirst().orElse("");
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new VerbsException(Errno.EINTR, "interrupted", interrupt);
        } finally {
            run.destroy();
        }
    }
}
