package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.RemoteRegion;

/** A key to part of a flow's target, which the responder hands out for a while. */
final class Grant {
    enum Kind {
        TYPE_1_WINDOW(Capability.MEMORY_WINDOWS, Verb.BIND),
        TYPE_2_WINDOW(Capability.MEMORY_WINDOWS, Verb.BIND),
        FAST_REGION(Capability.FAST_REGISTRATION, Verb.FAST_REGISTER);

        final Capability needs;
        final Verb openedBy;

        Kind(Capability needs, Verb openedBy) {
            this.needs = needs;
            this.openedBy = openedBy;
        }
    }

    final Kind kind;
    final Span span;

    Request opening;

    /** The newest request that opens, uses or revokes it. */
    Request latest;

    boolean wasRead;
    boolean revoked;

    /** Known once the opening request has been posted. */
    RemoteRegion remote;

    Grant(Kind kind, Span span) {
        this.kind = kind;
        this.span = span;
    }
}
