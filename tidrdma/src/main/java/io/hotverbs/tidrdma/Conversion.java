package io.hotverbs.tidrdma;

import static io.hotverbs.wire.opa.TidList.PAGE_BYTES;

import io.hotverbs.transport.Marks;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;

/** Which requests go by TID RDMA. That is decided as they are posted, and their tag is the pages in a segment. */
final class Conversion {

    private static final long LEAST_BYTES = 256 * 1024;

    private Conversion() {}

    static int tagFor(WorkRequest request, TidQp qp) {
        boolean converts = request.length() >= LEAST_BYTES
                && qp.negotiation.isAgreed()
                && landsOnWholePages(request)
                && qp.port.reachesPeer();
        return converts ? qp.negotiation.peer().segmentPages() : 0;
    }

    private static boolean landsOnWholePages(WorkRequest request) {
        if (request.opcode == Opcode.WRITE) {
            return isWholePages(request.remoteAddress, request.length());
        }
        BufferList buffers = request.buffers;
        for (int entry = 0; entry < buffers.size(); entry++) {
            if (!isWholePages(buffers.address(entry), buffers.length(entry))) {
                return false;
            }
        }
        return request.opcode == Opcode.READ;
    }

    static boolean isWholePages(long address, long length) {
        return ((address | length) & (PAGE_BYTES - 1)) == 0;
    }

    static boolean isTid(WorkRequest request, Opcode opcode) {
        return Marks.tagOf(request) != 0 && request.opcode == opcode;
    }

    static int segmentBytes(WorkRequest converted) {
        return Marks.tagOf(converted) * PAGE_BYTES;
    }

    /** Returns the size of the segment that starts at {@code offset}. */
    static int segmentBytesAt(WorkRequest converted, long offset) {
        return (int) Math.min(segmentBytes(converted), converted.length() - offset);
    }
}
