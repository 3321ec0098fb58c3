package io.hotverbs.channel;

import io.hotverbs.channel.internal.PolledChannel;
import io.hotverbs.channel.internal.WaitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has an event loop's thread lead the hub that last had news for it. Meanwhile the caretakers lead its other hubs. */
final class HubWaitSet implements WaitSet {
    private final Map<Hub, Integer> streamsByHub = new HashMap<>();
    private volatile List<Hub> hubs = List.of();
    private volatile @Nullable Hub busiest;
    private volatile @Nullable Waiter waiter;
    private volatile boolean isWoken;
    private List<Hub> leftToCaretakers = List.of();

    @Override
    public Member add(PolledChannel channel, Runnable listener) {
        var member = new Entry((StreamChannel) channel, listener);
        member.channel.stream.addObserver(member);
        return member;
    }

    private synchronized void count(Hub hub, int change) {
        streamsByHub.merge(hub, change, (old, more) -> old + more == 0 ? null : old + more);
        if (streamsByHub.size() != hubs.size()) {
            hubs = List.copyOf(streamsByHub.keySet());
            busiest = hubs.isEmpty() ? null : hubs.getFirst();
        }
    }

    @Override
    public void poll() {
        List<Hub> all = hubs;
        for (int i = 0; i < all.size(); i++) {
            all.get(i).poll();
        }
    }

    @Override
    public void await(long timeoutNs) throws InterruptedException {
        List<Hub> all = hubs;
        var own = new Waiter(() -> false, busiest);
        waiter = own;
        try {
            if (!isWoken) {
                if (all.size() > 1) {
                    leaveToCaretakers(
                            all.stream().filter(hub -> !hub.equals(own.hub)).toList());
                }
                own.await(timeoutNs);
            }
        } finally {
            waiter = null;
            isWoken = false;
            comeBack();
        }
    }

    @Override
    public void wake() {
        isWoken = true;
        Waiter present = waiter;
        if (present != null && !present.isSignalled) {
            Waiter.signalAll(present);
        }
    }

    @Override
    public void goAway() {
        leaveToCaretakers(hubs);
    }

    private void leaveToCaretakers(List<Hub> unled) {
        leftToCaretakers = unled;
        unled.forEach(hub -> hub.countListeners(1));
    }

    @Override
    public void comeBack() {
        if (!leftToCaretakers.isEmpty()) {
            leftToCaretakers.forEach(hub -> hub.countListeners(-1));
            leftToCaretakers = List.of();
        }
    }

    /** The stream's lock guards it. */
    private final class Entry implements Member, ResumableStream.Observer {
        final StreamChannel channel;

        private final Runnable listener;
        private int awaitedOps;
        private @Nullable Hub hub;

        Entry(StreamChannel channel, Runnable listener) {
            this.channel = channel;
            this.listener = listener;
        }

        @Override
        public int readyOps(int operations) {
            synchronized (channel.stream) {
                int ready = channel.readyOps(operations);
                awaitedOps = operations & ~ready;
                return ready;
            }
        }

        @Override
        public void onChanged() {
            if (awaitedOps != 0 && channel.readyOps(awaitedOps) != 0) {
                awaitedOps = 0;
                if (hub != null && !hub.equals(busiest)) {
                    busiest = hub;
                }
                listener.run();
            }
        }

        @Override
        public void onHub(Hub joinedOrLeft, int change) {
            hub = change > 0 ? joinedOrLeft : null;
            count(joinedOrLeft, change);
            // The thread may be leading a hub that is closing, and nobody the new one.
            listener.run();
        }

        @Override
        public void remove() {
            channel.stream.removeObserver(this);
        }
    }
}
