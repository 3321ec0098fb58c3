package io.hotverbs.transport;

import io.hotverbs.wire.Packet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The newest entries of a responder's queue, oldest first. Entries that drop out are used again, so none is garbage. */
final class ResponseHistory {
    static final int CAPACITY = Transport.MAX_READS_IN_FLIGHT;

    private final List<Response> entries = new ArrayList<>();
    private final List<ReadResponse> spareReads = new ArrayList<>();
    private final List<AtomicResponse> spareAtomics = new ArrayList<>();

    ReadResponse newRead() {
        return spareReads.isEmpty() ? new ReadResponse() : spareReads.removeLast();
    }

    AtomicResponse newAtomic() {
        return spareAtomics.isEmpty() ? new AtomicResponse() : spareAtomics.removeLast();
    }

    void add(Response entry) {
        if (entries.size() == CAPACITY) {
            Response oldest = entries.removeFirst();
            if (oldest instanceof ReadResponse read) {
                spareReads.add(read);
            } else if (oldest instanceof AtomicResponse atomic) {
                spareAtomics.add(atomic);
            }
        }
        entries.add(entry);
    }

    /** Entries are first answered in order, so only the one {@code limit} places back needs a look. */
    boolean hasFewerUnansweredThan(int limit) {
        return limit > 0
                && (entries.size() < limit
                        || entries.get(entries.size() - limit).isAnswered());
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
