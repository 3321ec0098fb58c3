package io.hotverbs.traffic.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** The other side of a workload: a second process, or a thread of this one. */
public final class Partner {
    private static final Duration LAST_WORDS = Duration.ofMillis(500);
    private static final long EXIT_DEADLINE_SECONDS = 5;
    private static final int SIGNAL_EXIT_BASE = 128;

    private Partner() {}

    /** Runs traffic with another host, and names that host in the message of a failure. */
    public static <T> T blaming(Gid peer, Supplier<T> traffic) {
        try {
            return traffic.get();
        } catch (WorkloadException failure) {
            Waits.checkInterrupt();
            throw new WorkloadException("the traffic with " + peer + " has failed: " + Reasons.of(failure), failure);
        }
    }

    /** Starts a second runtime, talks to it, and makes sure that it is gone afterwards. */
    public static <T> T inProcess(BundleContext context, Function<ControlChannel, T> talk) {
        Process process = launch(context);
        var orders = new PrintStream(process.getOutputStream(), false, UTF_8);
        var control = new ControlChannel(process.getInputStream(), orders);
        try {
            return talk.apply(control);
        } catch (WorkloadException | VerbsException symptom) {
            throw diagnose(symptom, control, process);
        } finally {
            orders.close();
            if (!hasExited(process, Duration.ofSeconds(EXIT_DEADLINE_SECONDS))) {
                process.destroyForcibly().onExit().join();
            }
        }
    }

    /** Talks to {@code serve} on another thread. */
    public static <T> T inThread(Consumer<ControlChannel> serve, Function<ControlChannel, T> talk) {
        try {
            Pipe there = Pipe.open();
            Pipe back = Pipe.open();
            try (var _ = there.source();
                    var _ = back.source();
                    var _ = back.sink();
                    var _ = there.sink();
                    var _ = new Worker<>("partner", () -> {
                        serve.accept(over(there, back));
                        return true;
                    })) {
                ControlChannel control = over(back, there);
                try {
                    return talk.apply(control);
                } catch (WorkloadException | VerbsException symptom) {
                    throw control.failure(LAST_WORDS)
                            .<RuntimeException>map(WorkloadException::new)
                            .orElse(symptom);
                }
            }
        } catch (IOException failure) {
            throw new WorkloadException("cannot open a pipe: " + Reasons.of(failure), failure);
        }
    }

    private static ControlChannel over(Pipe in, Pipe out) {
        return new ControlChannel(
                Channels.newInputStream(in.source()),
                new PrintStream(Channels.newOutputStream(out.sink()), false, UTF_8));
    }

    private static Process launch(BundleContext context) {
        try {
            ServiceReference<?>[] launchers =
                    context.getServiceReferences(Supplier.class.getName(), Workloads.PEER_LAUNCHER);
            if (launchers == null) {
                throw new WorkloadException(
                        "this needs a second process, which only a runtime started by ./hotverbs can launch");
            }
            var builder = (ProcessBuilder) ((Supplier<?>) context.getService(launchers[0])).get();
            context.ungetService(launchers[0]);
            return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        } catch (IOException | InvalidSyntaxException failure) {
            throw new WorkloadException("cannot start the second process: " + Reasons.of(failure), failure);
        }
    }

    /** A failure in this process is often only a symptom, so the second process's own failure or death is preferred. */
    private static RuntimeException diagnose(RuntimeException symptom, ControlChannel control, Process process) {
        if (Thread.currentThread().isInterrupted()) {
            return symptom;
        }
        String who = "the second process (pid " + process.pid() + ")";
        Optional<String> failure = control.failure(LAST_WORDS);
        if (failure.isPresent()) {
            return new WorkloadException(who + " gave up: " + failure.get(), symptom);
        }
        if (hasExited(process, LAST_WORDS)) {
            int code = process.exitValue();
            String fate = code > SIGNAL_EXIT_BASE
                    ? " was killed by signal " + (code - SIGNAL_EXIT_BASE)
                    : " exited with code " + code;
            return new WorkloadException(who + fate, symptom);
        }
        return symptom;
    }

    private static boolean hasExited(Process process, Duration patience) {
        return !process.onExit()
                .completeOnTimeout(process, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .isAlive();
    }
}
