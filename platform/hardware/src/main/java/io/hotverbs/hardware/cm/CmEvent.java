package io.hotverbs.hardware.cm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import java.util.List;
import java.util.Optional;

/** A copy of an {@code rdma_cm_event}. The numbers of READs are as this side should have them. */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
record CmEvent(Kind kind, long id, int status, byte[] privateData, int responderResources, int initiatorDepth) {
    /** By their numbers in C, from 0. */
    enum Kind {
        ADDR_RESOLVED,
        ADDR_ERROR,
        ROUTE_RESOLVED,
        ROUTE_ERROR,
        CONNECT_REQUEST,
        CONNECT_RESPONSE,
        CONNECT_ERROR,
        UNREACHABLE,
        REJECTED,
        ESTABLISHED,
        DISCONNECTED,
        DEVICE_REMOVAL
    }

    private static final List<Kind> KINDS = List.of(Kind.values());

    static final List<Constant> CODES = KINDS.stream()
            .map(kind -> new Constant("RDMA_CM_EVENT_" + kind, KINDS.indexOf(kind)))
            .toList();

    /** Returns nothing for an event of no interest here. */
    static Optional<CmEvent> at(long event) {
        int kind = Rdmacm.EVENT_KIND.getInt(event);
        long terms = Rdmacm.EVENT_TERMS.addressIn(event);
        return kind >= KINDS.size()
                ? Optional.empty()
                : Optional.of(new CmEvent(
                        KINDS.get(kind),
                        Rdmacm.EVENT_ID.get(event),
                        Rdmacm.EVENT_STATUS.getInt(event),
                        Field.at(Rdmacm.DATA.get(terms), Rdmacm.DATA_LENGTH.get(terms))
                                .toArray(JAVA_BYTE),
                        Rdmacm.RESPONDER_RESOURCES.getInt(terms),
                        Rdmacm.INITIATOR_DEPTH.getInt(terms)));
    }
}
