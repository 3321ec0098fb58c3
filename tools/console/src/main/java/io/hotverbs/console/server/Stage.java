package io.hotverbs.console.server;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.Request;
import io.hotverbs.core.monitor.Staging;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Threads;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** This runtime's part in a rollout: it runs the commands and waits out the probations, and can check or undo that afterwards. */
final class Stage implements Client.Work {
    private final Client client;
    private final AttachedScript script;
    private final AtomicBoolean isAnswering = new AtomicBoolean();
    private volatile @Nullable Changes changes;

    /** The thread that waits for the probations. */
    private @Nullable Thread waiting;

    private boolean isInterrupted;

    Stage(Client client, Request request) {
        this.client = client;
        script = new AttachedScript(client, request);
    }

    @Override
    public int run() throws Exception {
        try (var gogo = new PrivateGogo(client.context)) {
            var made = new Changes(
                    service(DeviceAdmin.class), service(Staging.class), line -> client.err.println(PlainText.of(line)));
            int status;
            try {
                status = script.runOn(gogo);
            } finally {
                made.onCommandsEnded();
                changes = made;
            }
            if (status == 0) {
                beginToWait();
                made.awaitProbations();
            }
            return status;
        }
    }

    private <T> T service(Class<T> type) {
        return Optional.ofNullable(client.context.getServiceReference(type))
                .map(client.context::getService)
                .orElseThrow(() -> CommandException.failure("the bundle verbs-core is not active"));
    }

    private synchronized void beginToWait() throws InterruptedException {
        if (isInterrupted) {
            throw new InterruptedException();
        }
        waiting = Thread.currentThread();
    }

    @Override
    public void onFrame(Frame frame) {
        boolean undoes = frame.type() == Frame.Type.UNDO;
        if ((undoes || frame.type() == Frame.Type.CHECK) && isAnswering.compareAndSet(false, true)) {
            Threads.named("hotverbs-attach-shell")
                    .newThread(() -> client.report(() -> answer(undoes)))
                    .start();
        }
    }

    private int answer(boolean undoes) {
        try {
            Changes made = changes;
            if (made != null && undoes) {
                made.undo();
            } else if (made != null) {
                made.check();
            }
            return 0;
        } finally {
            isAnswering.set(false);
        }
    }

    @Override
    public synchronized void interrupt() {
        isInterrupted = true;
        script.interrupt();
        if (waiting != null) {
            waiting.interrupt();
        }
    }

    /** What has been swapped stays so, and its probation goes on. */
    @Override
    public void abandon() {
        interrupt();
        script.abandon();
    }
}
