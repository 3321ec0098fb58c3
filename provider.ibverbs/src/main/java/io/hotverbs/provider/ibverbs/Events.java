package io.hotverbs.provider.ibverbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.hardware.ffi.Errnos;
import io.hotverbs.hardware.ffi.Watch;
import io.hotverbs.hardware.port.RealLink;
import io.hotverbs.provider.ibverbs.abi.Contexts;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Host;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Passes the card's events on, whichever shard they are for. Each is acknowledged at once, so that destroying its object never waits. */
final class Events {
    private static final int MOST_PER_ROUND = 64;

    private final RealLink link;
    private final OpenCard card;
    private final Host host;

    private final Watch completions;
    private final Watch others;
    private final MemorySegment scratch = Arena.ofAuto().allocate(Contexts.EVENT.bytes(), Long.BYTES);

    Events(RealLink link, OpenCard card, Host host) {
        this.link = link;
        this.card = card;
        this.host = host;

        completions = (Watch) host.cardMemory()
                .resource("completions", () -> link.watch("completions", Contexts.CHANNEL_FD.getInt(card.channel)));
        others = (Watch) host.cardMemory().resource("events", () -> {
            // No event has told of addresses that changed before the card was opened.
            link.onAddressesChanged();
            return link.watch("events", Contexts.ASYNC_FD.getInt(card.context));
        });
    }

    /** Makes no system call unless there is an event. */
    int deliver() {
        int count = 0;
        if (completions.isReady()) {
            while (++count < MOST_PER_ROUND
                    && Ibverbs.GET_CQ_EVENT.fast(card.channel, scratch.address(), scratch.address() + Long.BYTES)
                            == 0) {
                var _ = Ibverbs.ACK_CQ_EVENTS.fast(scratch.getAtIndex(JAVA_LONG, 0), 1, 0);
                host.notifyCompletion((int) scratch.getAtIndex(JAVA_LONG, 1));
            }
            completions.rearm();
        }
        if (others.isReady()) {
            while (++count < 2 * MOST_PER_ROUND && takeEvent()) {
                // Until there is none.
            }
            others.rearm();
        }
        return count;
    }

    private boolean takeEvent() {
        long event = scratch.address();
        int failure = Ibverbs.GET_ASYNC_EVENT.call(card.context, event).failure();
        if (failure == Errnos.EAGAIN.value() || failure == Errnos.EINTR.value()) {
            return false;
        }
        if (failure != 0) {
            throw fatal("its card has been removed");
        }
        try {
            Contexts.EVENTS.forEach((code, type) -> {
                if (code.value() == Contexts.EVENT_TYPE.get(event)) {
                    raise(type, event);
                }
            });
        } finally {
            var _ = Ibverbs.ACK_ASYNC_EVENT.fast(event, 0, 0);
        }
        return true;
    }

    private void raise(AsyncEvent.Type type, long event) {
        long object = Contexts.EVENT_OBJECT.get(event);
        switch (type) {
            case DEVICE_FATAL -> throw fatal("its card has reported a fatal error");
            case PORT_ACTIVE, PORT_ERR, GID_CHANGE -> {
                if (Contexts.EVENT_PORT.get(event) == card.port.number()) {
                    link.onAddressesChanged();
                    host.raise(type, 1);
                }
            }
            case CQ_ERR -> host.raise(type, Queues.CQ_CONTEXT.getInt(object));
            case SRQ_ERR, SRQ_LIMIT_REACHED -> host.raise(type, Queues.SRQ_CONTEXT.getInt(object));
            default -> host.raise(type, Queues.QP_CONTEXT.getInt(object));
        }
    }

    private VerbsException fatal(String reason) {
        link.onFatalError();
        return new VerbsException(Errno.ENODEV, reason);
    }
}
