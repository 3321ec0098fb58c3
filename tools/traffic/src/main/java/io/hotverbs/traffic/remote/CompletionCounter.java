package io.hotverbs.traffic.remote;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.QueuePair;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Polls for the one queue pair of a ping tool, and counts the sends and receives that have completed. */
final class CompletionCounter {

    long received;

    private final Poller poller;
    private long sent;

    CompletionCounter(CompletionQueue queue, QueuePair pair, Meeting meeting, CompletionHandler onReceive) {
        poller = new Poller(queue, meeting.patience(), completion -> {
            if (completion.opcode().isReceive()) {
                received++;
                onReceive.onCompletion(completion);
            } else {
                sent++;
            }
        });
        poller.watch(Poller.packetsReceived(meeting.device(), List.of(pair)));
    }

    void poll() {
        poller.poll();
    }

    /** Tries a post until it is taken, which it is not while the device is parked. */
    void post(BooleanSupplier attempt) {
        while (!attempt.getAsBoolean()) {
            poll();
        }
    }

    void await(long sends, long receives) {
        while (sent < sends || received < receives) {
            poll();
        }
    }
}
