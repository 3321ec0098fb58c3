package io.hotverbs.core.handle;

/**
 * The requests that one queue has taken, oldest first, until their completions are polled. The core keeps this itself, so that it can
 * end each request exactly once when a driver has failed and its rings say nothing reliable. An entry is some words, of which the first
 * is the request's id. It is used under the queue's gate.
 */
abstract class Ledger {
    private static final long[] NO_WORDS = {};

    final int entryWords;
    long[] words = NO_WORDS;
    int head;
    int tail;

    private final int most;
    private int capacity;

    /** Beyond {@code most} entries it forgets the oldest, for which a driver cannot owe a completion any more. */
    Ledger(int entryWords, int most) {
        this.entryWords = entryWords;
        this.most = most;
    }

    final int size() {
        return head - tail;
    }

    final int room() {
        return Math.max(0, most - size());
    }

    final boolean hasRoom() {
        return room() > 0;
    }

    final void clear() {
        tail = head;
    }

    final int offsetOf(int entry) {
        return (entry & (capacity - 1)) * entryWords;
    }

    /** Adds an entry, and returns its offset. */
    final int append(long id) {
        if (size() == capacity) {
            makeRoom();
        }
        int at = offsetOf(head++);
        words[at] = id;
        return at;
    }

    /** It grows with use, since most of many queue pairs never fill their queues. */
    private void makeRoom() {
        if (capacity >= most && capacity > 0) {
            tail++;
            return;
        }
        int grown = Math.max(4, 2 * capacity);
        long[] more = new long[grown * entryWords];
        for (int entry = tail; entry != head; entry++) {
            System.arraycopy(words, offsetOf(entry), more, (entry & (grown - 1)) * entryWords, entryWords);
        }
        words = more;
        capacity = grown;
    }

    /** Returns the oldest entry with this id, or {@link #head}. */
    final int find(long id) {
        int entry = tail;
        while (entry != head && words[offsetOf(entry)] != id) {
            entry++;
        }
        return entry;
    }

    /** Strikes off a request and all before it. Returns false if it is not there, as after a reset. */
    final boolean strikeThrough(long id) {
        int entry = find(id);
        if (entry != head) {
            tail = entry + 1;
        }
        return entry != head;
    }
}
