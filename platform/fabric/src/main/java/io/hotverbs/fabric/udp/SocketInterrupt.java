package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.internal.Threads;
import java.util.concurrent.locks.LockSupport;

/** A thread that, each time it is armed, waits for a datagram and then interrupts the device. */
final class SocketInterrupt {

    private final RoceSocket socket;
    private final Thread thread;
    private volatile boolean armed;
    private volatile boolean closing;

    SocketInterrupt(String name, RoceSocket socket, Runnable interrupt) {
        this.socket = socket;
        thread = Threads.named(name).newThread(() -> watch(interrupt));
        thread.start();
    }

    void arm() {
        if (!armed) {
            armed = true;
            LockSupport.unpark(thread);
        }
    }

    private void watch(Runnable interrupt) {
        while (!closing) {
            if (armed) {
                socket.awaitDatagram();
                armed = false;
                interrupt.run();
            } else {
                LockSupport.park();
            }
        }
    }

    /** Returns only when the thread has let go of the socket. */
    void close() {
        closing = true;
        socket.stopWaiting();
        LockSupport.unpark(thread);
        Threads.join(thread);
    }
}
