package io.hotverbs.core.handle;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.QueuePair;
import java.time.Duration;
import java.util.Optional;

final class ListenerHandle extends CmHandle implements Listener {

    private static final int MAX_BACKLOG = 1024;

    private final Listener listener;

    private ListenerHandle(ContextHandle context, Listener listener) {
        super(context, listener::close);
        this.listener = listener;
    }

    static Listener open(ContextHandle context, int port, int backlog) {
        Limits.requireRange("the port", port, 0, ConnectionRules.MAX_PORT);
        Limits.requireRange("the backlog", backlog, 1, MAX_BACKLOG);
        return context.create(() ->
                new ListenerHandle(context, context.device.connectionManager().listen(port, backlog)));
    }

    @Override
    public int port() {
        return listener.port();
    }

    @Override
    public Optional<ConnectionRequest> await(Duration timeout) throws InterruptedException {
        return waitFor(() -> listener.await(timeout)).map(request -> new CheckedRequest(context, request));
    }

    @Override
    public String toString() {
        return "the listener on port " + port() + " of " + device.card.name();
    }

    private record CheckedRequest(ContextHandle context, ConnectionRequest request) implements ConnectionRequest {

        @Override
        public Gid peer() {
            return request.peer();
        }

        @Override
        public byte[] privateData() {
            return request.privateData();
        }

        @Override
        public int responderResources() {
            return request.responderResources();
        }

        @Override
        public int initiatorDepth() {
            return request.initiatorDepth();
        }

        @Override
        public Connection accept(QueuePair pair, ConnectionOptions options) {
            return ConnectionHandle.of(
                    context,
                    pair,
                    request.accept(
                            pair, ConnectionRules.check(context, pair, options, ConnectionOptions.ACCEPT_DATA_BYTES)));
        }

        @Override
        public void reject(byte... privateData) {
            ConnectionRules.checkPrivateData(privateData, ConnectionOptions.REJECT_DATA_BYTES);
            request.reject(privateData);
        }
    }
}
