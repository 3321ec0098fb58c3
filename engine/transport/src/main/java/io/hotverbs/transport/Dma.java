package io.hotverbs.transport;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.internal.MappedFiles;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Moves bytes between one QP's packets and registered memory. Keys are checked at every move, so a revoked one stops at once. */
public final class Dma {
    private static final int LOCAL_READ = 0;

    private final Host host;
    private final int queuePair;
    private final int domain;
    private final int receiveDomain;

    Dma(Host host, QpParts parts) {
        this.host = host;
        this.queuePair = parts.setup().number();
        this.domain = parts.setup().domain();
        this.receiveDomain = parts.receiveDomain();
    }

    @Nullable
    Mapping translate(int key, long address, long length, Access access) {
        return host.translate(key, domain, queuePair, address, length, access.bit());
    }

    /** An empty access touches nothing, so its key is not looked at. */
    public boolean allows(int key, long address, long length, Access access) {
        return length == 0 || translate(key, address, length, access) != null;
    }

    public boolean allows(BufferList buffers, boolean writing) {
        int access = writing ? LOCAL_WRITE.bit() : LOCAL_READ;
        for (int entry = 0; entry < buffers.size(); entry++) {
            if (buffers.length(entry) > 0 && entry(buffers, entry, domain, access) == null) {
                return false;
            }
        }
        return true;
    }

    boolean invalidateForPeer(int key) {
        return host.invalidate(key, domain, queuePair);
    }

    public CompletionStatus changeKey(WorkRequest request) {
        return (request.flags & Marks.DONE) != 0
                ? CompletionStatus.SUCCESS
                : host.changeKey(request, domain, queuePair);
    }

    /** Reads from a request's buffers. */
    public boolean gather(BufferList buffers, long skip, MemorySegment packet, long at, int length) {
        return (buffers.size() == 1 && length > 0)
                ? read(entry(buffers, 0, domain, LOCAL_READ), buffers.address(0) + skip, packet, at, length)
                : moveAcrossEntries(buffers, domain, skip, packet, at, length, false);
    }

    /** Writes to a request's buffers. */
    boolean scatter(BufferList buffers, long skip, MemorySegment packet, long at, int length) {
        return scatter(buffers, domain, skip, packet, at, length);
    }

    /** Writes to a receive's buffers. */
    boolean deliver(BufferList buffers, long skip, MemorySegment packet, long at, int length) {
        return scatter(buffers, receiveDomain, skip, packet, at, length);
    }

    public boolean readForPeer(int key, long address, MemorySegment packet, long at, int length) {
        return length == 0 || read(translate(key, address, length, REMOTE_READ), address, packet, at, length);
    }

    boolean writeForPeer(int key, long address, MemorySegment packet, long at, int length) {
        return length == 0 || write(key, address, REMOTE_WRITE, packet, at, length);
    }

    public boolean write(int key, long address, Access access, MemorySegment packet, long at, int length) {
        return write(translate(key, address, length, access), address, packet, at, length);
    }

    private boolean scatter(BufferList buffers, int owner, long skip, MemorySegment packet, long at, int length) {
        return (buffers.size() == 1 && length > 0)
                ? write(entry(buffers, 0, owner, LOCAL_WRITE.bit()), buffers.address(0) + skip, packet, at, length)
                : moveAcrossEntries(buffers, owner, skip, packet, at, length, true);
    }

    private @Nullable Mapping entry(BufferList buffers, int entry, int owner, int access) {
        return host.translate(
                buffers.key(entry), owner, queuePair, buffers.address(entry), buffers.length(entry), access);
    }

    private boolean moveAcrossEntries(
            BufferList buffers, int owner, long skip, MemorySegment packet, long at, long length, boolean writing) {
        for (int entry = 0; length > 0; entry++) {
            long size = buffers.length(entry);
            if (skip >= size) {
                skip -= size;
                continue;
            }
            long address = buffers.address(entry) + skip;
            long part = Math.min(length, size - skip);
            boolean moved = writing
                    ? write(entry(buffers, entry, owner, LOCAL_WRITE.bit()), address, packet, at, part)
                    : read(entry(buffers, entry, owner, LOCAL_READ), address, packet, at, part);
            if (!moved) {
                return false;
            }
            skip = 0;
            at += part;
            length -= part;
        }
        return true;
    }

    static boolean read(@Nullable Mapping from, long address, MemorySegment packet, long at, long length) {
        return from != null && copy(from.memory(), address - from.base(), packet, at, length);
    }

    static boolean write(@Nullable Mapping to, long address, MemorySegment packet, long at, long length) {
        return to != null && copy(packet, at, to.memory(), address - to.base(), length);
    }

    private static boolean copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long length) {
        try {
            MemorySegment.copy(from, fromOffset, to, toOffset, length);
            MappedFiles.confirm(from);
            MappedFiles.confirm(to);
            return true;
        } catch (IllegalStateException | InternalError freedOrTruncatedByItsOwner) {
            return false;
        }
    }
}
