package io.hotverbs.transport;

import io.hotverbs.wire.Packet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The newest entries of a responder's queue, oldest first. Entries that drop out are used again, so none is garbage. */
final class ResponseHistory {
    private final int capacity;

    private final List<Response> entries = new ArrayList<>();
    private final List<ReadResponse> spareReads = new ArrayList<>();
    private final List<AtomicResponse> spareAtomics = new ArrayList<>();

    ResponseHistory(int capacity) {
        this.capacity = capacity;
    }

    ReadResponse newRead() {
        return spareReads.isEmpty() ? new ReadResponse() : spareReads.removeLast();
    }

    AtomicResponse newAtomic() {
        return spareAtomics.isEmpty() ? new AtomicResponse() : spareAtomics.removeLast();
    }

    void add(Response entry) {
        if (entries.size() == capacity) {
            forget(entries.removeFirst());
        }
        entries.add(entry);
    }

    private void forget(Response entry) {
        switch (entry) {
            case ReadResponse read -> spareReads.add(read);
            case AtomicResponse atomic -> spareAtomics.add(atomic);
            default -> entry.onForgotten();
        }
    }

    /** Forgets the entries after the one that covers a PSN, and returns that. */
    Response cutAfter(long psn) {
        while (!newest().covers(psn)) {
            forget(entries.removeLast());
        }
        return newest();
    }

    Response newest() {
        return entries.getLast();
    }

    /** Entries are first answered in order, so those that are not are the newest. */
    boolean hasRoom() {
        return entries.size() < capacity || entries.getFirst().isAnswered();
    }

    boolean hasFewerUnansweredReadsThan(int limit) {
        int reads = 0;
        for (int i = entries.size() - 1; i >= 0 && !entries.get(i).isAnswered(); i--) {
            reads += entries.get(i).countsAgainstReadLimit() ? 1 : 0;
        }
        return reads < limit;
    }

    @Nullable
    Response find(long psn) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).covers(psn)) {
                return entries.get(i);
            }
        }
        return null;
    }

    @Nullable
    Response oldestPending() {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).isPending()) {

                return entries.get(i);
            }
        }
        return null;
    }

    boolean isReadBehindWrite(Response entry) {
        int place = entry.isRead() ? entries.indexOf(entry) : 0;
        return place > 0 && entries.get(place - 1).isWriting();
    }

    /** Makes the entry that a duplicate request names pending again. Returns false if there is none. */
    boolean rewindFor(ReliableConnection connection, Packet duplicate, long psn) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).rewindFor(connection, duplicate, psn)) {
                return true;
            }
        }
        return false;
    }

    void giveUp() {
        entries.forEach(Response::giveUp);
    }

    void clear() {
        entries.clear();
    }

    void checkpoint(ByteBuffer out) {
        out.put((byte) entries.size());
        for (Response entry : entries) {
            out.put((byte) entry.kind());
            entry.checkpoint(out);
        }
    }

    void restore(ByteBuffer in, Extension extension) {
        for (int left = in.get(); left > 0; left--) {
            int kind = in.get();
            Response entry = switch (kind) {
                case ReadResponse.KIND -> newRead();
                case AtomicResponse.KIND -> newAtomic();
                default -> extension.newResponse(kind);
            };
            entry.restore(in);
            add(entry);
        }
    }
}
