package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Capability.COMPLETION_CHANNELS;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionStatus.LOC_PROT_ERR;
import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static io.hotverbs.verbs.SendFlags.SOLICITED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.NotChecked;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Waits;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Completion channels. */
final class ChannelRules {
    private ChannelRules() {}

    @Rule(number = 41, title = "A queue that is not armed gives no event")
    @Needs(COMPLETION_CHANNELS)
    static void unarmed(Rig rig) {
        Watched watched = Watched.on(rig, rig.context.createCompletionChannel());
        IntStream.range(0, 3).forEach(_ -> watched.connection.passMarker());
        watched.expectNoEvent();
    }

    @Rule(number = 42, title = "Arming gives one event, for the next completion")
    @Needs(COMPLETION_CHANNELS)
    static void oneEventForEachArming(Rig rig) {
        Watched watched = Watched.on(rig, rig.context.createCompletionChannel());
        forEach(List.of("first arming", "second arming"), _ -> {
            watched.queue().arm();
            watched.expectNoEvent();
            watched.connection.passMarker();
            watched.expectEvent();
            watched.connection.passMarker();
            watched.expectNoEvent();
        });
    }

    @Rule(number = 43, title = "Entries from before the arming give no event, and a poll finds them")
    @Needs(COMPLETION_CHANNELS)
    static void earlierEntries(Rig rig) {
        Watched watched = Watched.on(rig, rig.context.createCompletionChannel());
        CompletionQueueRules.deliver(watched.connection, 1);
        watched.queue().arm();
        watched.expectNoEvent();
        watched.connection.far().succeeds(0, RECEIVE);
        watched.connection.passMarker();
        watched.expectEvent();
    }

    @Rule(number = 44, title = "Armed for solicited, a queue fires for such a message or a failure alone")
    @Needs(COMPLETION_CHANNELS)
    static void solicited(Rig rig) {
        Watched watched = Watched.on(rig, rig.context.createCompletionChannel());
        End near = watched.connection.near();
        End far = watched.connection.far();
        watched.queue().armSolicited();
        watched.connection.passMarker();
        near.receive(1);
        far.send(2, 0, 8, SIGNALED.and(SOLICITED));
        far.succeeds(2, SEND);
        watched.expectNoEvent();

        far.receive(3);
        near.send(4, 0, 8, SOLICITED);
        watched.expectEvent();
        far.succeeds(3, RECEIVE);

        watched.queue().armSolicited();
        far.send(5, Buffer.BYTES, 1, NONE);
        watched.expectEvent();
        far.completes(5, LOC_PROT_ERR);
    }

    @Rule(number = 45, title = "On a shared channel each event names its queue and attachment")
    @Needs(COMPLETION_CHANNELS)
    static void sharing(Rig rig) {
        CompletionChannel channel = rig.context.createCompletionChannel();
        List<Watched> all =
                Stream.generate(() -> Watched.on(rig, channel)).limit(3).toList();
        all.forEach(watched -> watched.queue().arm());
        for (Watched watched : all.reversed()) {
            watched.connection.passMarker();
            watched.expectEvent();
        }
    }

    @Rule(number = 46, title = "A channel cannot be destroyed while a queue uses it")
    @Needs(COMPLETION_CHANNELS)
    static void busyChannel(Rig rig) {
        CompletionChannel channel = rig.context.createCompletionChannel();
        CompletionQueue queue =
                rig.context.createCompletionQueue(CompletionQueueSpec.of(1).channel(channel));
        expectRefusal(EBUSY, "destroying the channel", channel::close);
        queue.close();
        channel.close();
    }

    @Rule(number = 47, title = "Destroying a queue waits until its events are acknowledged")
    @SuppressWarnings("DoNotCallSuggester") // this is how a check says that there is nothing to try
    static void acknowledgement(Rig rig) {
        throw new NotChecked(
                NotChecked.Why.UNBREAKABLE,
                "an event is acknowledged by being taken, and there is no verb to forget or repeat");
    }

    /** A connection whose far side reports to a channel. */
    private record Watched(Rig rig, CompletionChannel channel, ConnectedEnds connection, UUID attachment) {
        static Watched on(Rig rig, CompletionChannel channel) {
            UUID attachment = UUID.randomUUID();
            CompletionQueue queue = rig.context.createCompletionQueue(
                    CompletionQueueSpec.of(Rig.DEPTH).channel(channel).attachment(attachment));
            return new Watched(rig, channel, ConnectedEnds.between(rig.end(RC), rig.end(queue)), attachment);
        }

        CompletionQueue queue() {
            return connection.far().completions;
        }

        void expectEvent() {
            CompletionQueue fired = Waits.blockFor("an event on the channel", channel::await);
            expect(fired.equals(queue()), "the channel gave an event for a queue that should have none");
            expect(attachment.equals(fired.attachment()), "the event's queue has lost its attachment");
        }

        /** An event that is waiting would come before that of another queue, which fires now. */
        void expectNoEvent() {
            Watched marker = on(rig, channel);
            marker.queue().arm();
            marker.connection.passMarker();
            marker.expectEvent();
        }
    }
}
