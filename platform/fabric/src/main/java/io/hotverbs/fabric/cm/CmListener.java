package io.hotverbs.fabric.cm;

import io.hotverbs.verbs.internal.AbstractListener;
import io.hotverbs.wire.cm.Rejection;

/** A port number that the {@link SoftCm} listens on. */
final class CmListener extends AbstractListener<PassiveCmId> {
    private final SoftCm cm;
    private final int port;

    CmListener(SoftCm cm, int port, int backlog) {
        super(backlog);
        this.cm = cm;
        this.port = port;
    }

    @Override
    public int port() {
        return port;
    }

    /** The waiting requests are rejected on the CM's thread, so that one which is just arriving is rejected too. */
    @Override
    public void close() {
        if (cm.listeners.remove(port, this)) {
            cm.thread.later(() -> drain().forEach(request -> request.refuse(Rejection.NO_LISTENER)));
        }
    }
}
