package io.hotverbs.core.handle;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.spi.CompletionEntry;

/** The two {@linkplain Ledger ledgers} of a queue pair, and what its completions tell about it. It is used under the pair's gate. */
final class PairLedgers {
    final SendLedger sends;

    /** That of its shared receive queue, if it has one. */
    final ReceiveLedger receives;

    private final UsedQueues queues;
    private final Inventory inventory;
    private long connectedNs;
    private boolean hasFailed;

    PairLedgers(QueuePairCapacity capacity, boolean signalsAll, UsedQueues queues, Inventory inventory) {
        this.queues = queues;
        this.inventory = inventory;
        sends = new SendLedger(capacity.sendDepth(), signalsAll);
        receives = queues.shared() == null
                ? ReceiveLedger.ofPair(capacity.receiveDepth())
                : queues.shared().receiveLedger();
    }

    void onConnected() {
        connectedNs = System.nanoTime();
    }

    void onReset() {
        hasFailed = false;
        sends.clear();
        if (queues.shared() == null) {
            receives.clear();
        }
    }

    /** Strikes a completion's request off. Returns false if it is not there, because the pair has been reset since. */
    boolean onPolled(CompletionEntry entry) {
        if (entry.status != CompletionStatus.SUCCESS) {
            return onFailurePolled(entry);
        }
        return entry.opcode.isReceive() ? receives.strike(entry.id) : sends.strikeSignalled(entry.id);
    }

    /** Verbs do not promise the opcode of a failure, so it is only a hint. */
    private boolean onFailurePolled(CompletionEntry entry) {
        if (entry.status != CompletionStatus.WR_FLUSH_ERR && !hasFailed) {
            hasFailed = true;
            inventory.onPairFailed.accept(new PairFailure(entry.status, connectedNs));
        }
        return entry.opcode.isReceive()
                ? (receives.strike(entry.id) || sends.strikeThrough(entry.id))
                : (sends.strikeThrough(entry.id) || receives.strike(entry.id));
    }

    /** Ends every request, but for the shared receives that fit in their queue again. */
    void flush(int pair) {
        sends.flush(pair, queues.sends());
        receives.flush(queues.shared() == null ? 0 : queues.shared().depth(), pair, queues.receives());
        queues.sends().notifyIfArmed();
        queues.receives().notifyIfArmed();
    }
}
