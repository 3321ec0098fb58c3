package io.hotverbs.runtime.launcher;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import org.slf4j.LoggerFactory;

/** Tells systemd how the service is doing, if that has started it. Java has no Unix datagram sockets, so its library does that. */
final class Systemd {
    private Systemd() {}

    @SuppressWarnings("restricted")
    static void tell(String state) {
        if (System.getenv("NOTIFY_SOCKET") == null) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment notify =
                    SymbolLookup.libraryLookup("libsystemd.so.0", arena).findOrThrow("sd_notify");
            int result = (int) Linker.nativeLinker()
                    .downcallHandle(notify, FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS))
                    .invokeExact(0, arena.allocateFrom(state));
            if (result < 0) {
                throw new IOException("errno " + -result);
            }
        } catch (Throwable failure) {
            LoggerFactory.getLogger(Systemd.class).error("Cannot tell systemd {}: {}", state, failure.getMessage());
        }
    }
}
