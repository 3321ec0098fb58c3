package io.hotverbs.nio.socket;

import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Where the conventions of {@code java.net} differ from a channel's. */
final class Sockets {
    private static final Map<Class<?>, String> CHECKED_IN_A_SOCKET = Map.of(
            NotYetConnectedException.class, "Socket is not connected",
            NotYetBoundException.class, "Socket is not bound yet",
            AlreadyConnectedException.class, "Already connected",
            AlreadyBoundException.class, "Already bound",
            UnresolvedAddressException.class, "Unresolved address",
            UnsupportedAddressTypeException.class, "Unsupported address type");

    interface Call<T> {
        T run() throws IOException;
    }

    private Sockets() {}

    /** Calls a channel, and throws what a socket would. */
    static <T> T call(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (RuntimeException misuse) {
            String message = CHECKED_IN_A_SOCKET.get(misuse.getClass());
            if (message == null) {
                throw misuse;
            }
            throw new SocketException(message, misuse);
        }
    }

    static long toTimeout(int timeoutMs) {
        return timeoutMs == 0 ? Flow.FOREVER : TimeUnit.MILLISECONDS.toNanos(timeoutMs);
    }
}
