package io.hotverbs.core.handle;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipe that holds one byte while there is an event, so that a selector can wait for that. */
final class ReadinessPipe {
    private static final Logger LOG = LoggerFactory.getLogger(ReadinessPipe.class);

    private final Pipe pipe;
    private final ByteBuffer oneByte = ByteBuffer.allocate(1);

    ReadinessPipe() {
        try {
            pipe = Pipe.open();
            // Never blocking, so that a caller's interrupt does not close it.
            pipe.source().configureBlocking(false);
            pipe.sink().configureBlocking(false);
        } catch (IOException failure) {
            throw new VerbsException(Errno.ENOMEM, "cannot open a pipe: " + Reasons.of(failure), failure);
        }
    }

    SelectableChannel source() {
        return pipe.source();
    }

    void show(boolean ready) {
        try {
            var _ = ready ? pipe.sink().write(oneByte.clear()) : pipe.source().read(oneByte.clear());
        } catch (IOException closed) {
            LOG.debug("The pipe of a completion channel has been closed", closed);
        }
    }

    void close() {
        try (var _ = pipe.source()) {
            pipe.sink().close();
        } catch (IOException failure) {
            LOG.warn("Cannot close the pipe of a completion channel: {}", PlainText.of(failure));
        }
    }
}
