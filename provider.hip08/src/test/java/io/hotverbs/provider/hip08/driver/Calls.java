package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverReceiveQueue;
import io.hotverbs.verbs.spi.WorkRequest;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The driver's calls in the shape that libibverbs gives them: lists of requests, and an errno for an answer. */
final class Calls {

    /** {@code blamed} is the index of the request that failed, if one did. */
    record Posted(int errno, int blamed) {
        static final Posted ALL = new Posted(0, -1);
    }

    static final int FULL = 12;
    static final int INVALID = 22;
    static final int UNSUPPORTED = 95;

    private Calls() {}

    static int errnoOf(Runnable call) {
        try {
            call.run();
            return 0;
        } catch (VerbsException refusal) {
            return numberOf(refusal);
        }
    }

    private static int numberOf(VerbsException refusal) {
        return Map.of(EINVAL, INVALID, EOPNOTSUPP, UNSUPPORTED).get(refusal.errno());
    }

    static Posted send(Hip08QueuePair pair, List<WorkRequest> requests) {
        return post(requests, pair::postAsIs, pair::ringSend);
    }

    static Posted receive(DriverReceiveQueue queue, List<WorkRequest> requests) {
        return post(requests, request -> queue.postReceive(request.id, request.buffers), queue::ringReceive);
    }

    private static Posted post(List<WorkRequest> requests, Predicate<WorkRequest> post, Runnable ring) {
        int next = 0;
        try {
            while (next < requests.size() && post.test(requests.get(next))) {
                next++;
            }
            return next == requests.size() ? Posted.ALL : new Posted(FULL, next);
        } catch (VerbsException refusal) {
            return new Posted(numberOf(refusal), next);
        } finally {
            ring.run();
        }
    }

    /** The entries start as rubbish, as those that the core uses again would. */
    static List<CompletionEntry> poll(Hip08CompletionQueue queue, int max) {
        CompletionEntry[] entries = Stream.generate(Calls::rubbish).limit(max).toArray(CompletionEntry[]::new);
        return List.of(entries).subList(0, queue.poll(entries, max));
    }

    private static CompletionEntry rubbish() {
        var entry = new CompletionEntry();
        entry.opcode = CompletionOpcode.FAST_REGISTER;
        entry.id = entry.length = entry.flags = entry.immediate = entry.vendorError = entry.queuePairNumber = -1;
        return entry;
    }

    /** Returns the PCI ids that both editions' manifests get. */
    static List<String> pciIds() {
        var instructions = new Properties();
        try (Reader in = Files.newBufferedReader(Path.of("editions.bnd"))) {
            instructions.load(in);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return List.of(instructions.getProperty("hip08.pci").split(",", -1));
    }
}
