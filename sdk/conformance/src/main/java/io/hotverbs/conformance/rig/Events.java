package io.hotverbs.conformance.rig;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Waits.await;
import static io.hotverbs.verbs.AsyncEvent.Type.CQ_ERR;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairType.RC;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Expectations on the asynchronous events of a rig's context. */
public final class Events {
    private Events() {}

    /** Waits for the next event of a type, passing over the others. */
    public static AsyncEvent next(Rig rig, AsyncEvent.Type type) {
        return takeUntil(rig, type.name(), event -> event.type() == type).getLast();
    }

    public static void expectNext(Rig rig, AsyncEvent.Type type, Object source) {
        expectEqual("the source of " + type, next(rig, type).source(), source);
    }

    /** Expects that no event of a type is waiting, by raising a marker and taking all that come before it. */
    public static void expectNone(Rig rig, AsyncEvent.Type type) {
        AsyncEvent marker = new AsyncEvent(CQ_ERR, overrunQueue(rig).completions);
        for (AsyncEvent event : takeUntil(rig, "a marker event", marker::equals)) {
            expect(event.type() != type || event.equals(marker), type + " was raised when it should not be");
        }
    }

    /** Flushes one receive more than a new completion queue holds, and returns the end that did so. */
    public static End overrunQueue(Rig rig) {
        CompletionQueue small = rig.context.createCompletionQueue(1);
        int tooMany = small.capacity() + 1;
        End end = rig.end(RC, small, spec -> spec.receiveDepth(tooMany));
        end.pair.connect(end.pair.endpoint());
        IntStream.range(0, tooMany).forEach(end::receive);
        end.pair.modify(moveTo(ERROR));
        return end;
    }

    private static List<AsyncEvent> takeUntil(Rig rig, String what, Predicate<AsyncEvent> wanted) {
        List<AsyncEvent> taken = new ArrayList<>();
        await(what, () -> {
            taken.add(Waits.blockFor(what, rig.context::awaitEvent));
            return wanted.test(taken.getLast());
        });
        return taken;
    }
}
