package io.hotverbs.provider.hfi1;

import io.hotverbs.transport.Arbiter;
import io.hotverbs.transport.Extension;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Step;

/**
 * Omni-Path's order of sending: responses, then requests, then the extension's own packets. The extension also gets a
 * turn after each full packet, or a long stream would starve its ACKs.
 */
final class ResponsesFirst implements Arbiter {
    private final ReliableConnection connection;
    private boolean isExtensionsTurn;

    ResponsesFirst(ReliableConnection connection) {
        this.connection = connection;
    }

    @Override
    public Step sendOne() {
        Extension extension = connection.extension();
        Step step = isExtensionsTurn ? extension.sendOne() : Step.IDLE;
        if (step != Step.IDLE) {
            isExtensionsTurn = step == Step.BLOCKED;
            return step;
        }
        long bytesBefore = connection.bytesSent();
        step = connection.sendResponse();
        if (step == Step.IDLE) {
            step = connection.sendRequest();
        }
        isExtensionsTurn =
                connection.bytesSent() - bytesBefore >= connection.settings().mtu();
        return step == Step.IDLE ? extension.sendOne() : step;
    }
}
