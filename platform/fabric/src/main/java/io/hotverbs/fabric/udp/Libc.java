package io.hotverbs.fabric.udp;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Linux's socket calls. An instance keeps the errno of its last call, so it is for one thread at a time. */
@SuppressWarnings("restricted")
final class Libc {

    static final int EINTR = 4;
    static final int EAGAIN = 11;

    private static final ValueLayout POINTER = JAVA_LONG;

    private static final MethodHandle SOCKET = link("socket", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle BIND = link("bind", JAVA_INT, JAVA_INT, POINTER, JAVA_INT);
    private static final MethodHandle GETSOCKNAME = link("getsockname", JAVA_INT, JAVA_INT, POINTER, POINTER);
    private static final MethodHandle SETSOCKOPT =
            link("setsockopt", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, POINTER, JAVA_INT);
    private static final MethodHandle GETSOCKOPT =
            link("getsockopt", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, POINTER, POINTER);
    private static final MethodHandle SENDMSG = link("sendmsg", JAVA_LONG, JAVA_INT, POINTER, JAVA_INT);
    private static final MethodHandle QUICK_SENDMSG =
            linkWithoutErrno("sendmsg", JAVA_LONG, JAVA_INT, POINTER, JAVA_INT);
    private static final MethodHandle QUICK_RECVMSG =
            linkWithoutErrno("recvmsg", JAVA_LONG, JAVA_INT, POINTER, JAVA_INT);
    private static final MethodHandle PPOLL = linkWithoutErrno("ppoll", JAVA_INT, POINTER, JAVA_LONG, POINTER, POINTER);
    private static final MethodHandle EVENTFD = link("eventfd", JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle EVENTFD_READ = linkWithoutErrno("eventfd_read", JAVA_INT, JAVA_INT, POINTER);
    private static final MethodHandle EVENTFD_WRITE = linkWithoutErrno("eventfd_write", JAVA_INT, JAVA_INT, JAVA_LONG);

    private static final MethodHandle CLOSE = link("close", JAVA_INT, JAVA_INT);
    private static final MethodHandle STRERROR = link("strerror", ValueLayout.ADDRESS, JAVA_INT);

    private static final long ERRNO =
            Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final short POLLIN = 1;
    private static final int NONBLOCKING_CLOEXEC = 0x800 | 0x8_0000;
    private static final long SECOND_NS = 1_000_000_000;

    // Two pollfd and a timespec lie side by side in the words.
    private static final int POLLFD_BYTES = 8;
    private static final int TIMESPEC_AT = 2 * POLLFD_BYTES;
    private static final int LONGEST_MESSAGE = 256;

    private final MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
    private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 4);

    private static MethodHandle link(String name, ValueLayout result, ValueLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(result, arguments),
                Linker.Option.captureCallState("errno"));
    }

    /** Keeping errno allocates until the call has been optimised. */
    private static MethodHandle linkWithoutErrno(String name, ValueLayout result, ValueLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, arguments));
    }

    int errno() {
        return state.get(JAVA_INT, ERRNO);
    }

    String describe(int errno) {
        return ((MemorySegment) call(STRERROR, errno))
                .reinterpret(LONGEST_MESSAGE)
                .getString(0);
    }

    int socket(int family, int type) {
        return (int) call(SOCKET, family, type, 0);
    }

    boolean bind(int socket, MemorySegment address) {
        return (int) call(BIND, socket, address.address(), (int) address.byteSize()) == 0;
    }

    void readAddress(int socket, MemorySegment into) {
        words.set(JAVA_INT, 0, (int) into.byteSize());
        call(GETSOCKNAME, socket, into.address(), words.address());
    }

    boolean setOption(int socket, int level, int option, int value) {
        words.set(JAVA_INT, 0, value);
        return (int) call(SETSOCKOPT, socket, level, option, words.address(), Integer.BYTES) == 0;
    }

    int option(int socket, int level, int option) {
        words.setAtIndex(JAVA_INT, 1, Integer.BYTES);
        call(GETSOCKOPT, socket, level, option, words.address(), words.address() + Integer.BYTES);
        return words.get(JAVA_INT, 0);
    }

    // Each names its handle itself, or the compiler would not see a constant, and the call would allocate.
    long sendMessage(int socket, MemorySegment header) {
        try {
            long sent = (long) QUICK_SENDMSG.invokeExact(socket, header.address(), 0);
            // A call that fails has sent nothing, so it can be made again to learn why.
            return sent >= 0 ? sent : (long) SENDMSG.invokeExact(state, socket, header.address(), 0);
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
    }

    long receiveMessage(int socket, MemorySegment header) {
        try {
            return (long) QUICK_RECVMSG.invokeExact(socket, header.address(), 0);
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
    }

    /** Waits for either descriptor. A negative one is passed over. */
    void awaitReadable(int first, int second, long timeoutNs) {
        words.set(JAVA_INT, 0, first);
        words.set(JAVA_SHORT, Integer.BYTES, POLLIN);
        words.set(JAVA_INT, POLLFD_BYTES, second);
        words.set(JAVA_SHORT, POLLFD_BYTES + Integer.BYTES, POLLIN);
        words.set(JAVA_LONG, TIMESPEC_AT, timeoutNs / SECOND_NS);
        words.set(JAVA_LONG, TIMESPEC_AT + Long.BYTES, timeoutNs % SECOND_NS);
        long timeout = timeoutNs == Long.MAX_VALUE ? 0 : words.address() + TIMESPEC_AT;
        try {
            var _ = (int) PPOLL.invokeExact(words.address(), 2L, timeout, 0L);
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
    }

    int openEvent() {
        return (int) call(EVENTFD, 0, NONBLOCKING_CLOEXEC);
    }

    static void signalEvent(int event) {
        try {
            var _ = (int) EVENTFD_WRITE.invokeExact(event, 1L);
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
    }

    void clearEvent(int event) {
        try {
            var _ = (int) EVENTFD_READ.invokeExact(event, words.address());
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
    }

    void close(int socket) {
        call(CLOSE, socket);
    }

    /** For the calls that are seldom made, and so may allocate. */
    private Object call(MethodHandle function, Object... arguments) {
        try {
            return function.bindTo(state).invokeWithArguments(arguments);
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
    }
}
