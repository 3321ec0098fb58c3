package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Access.WINDOW_BIND;
import static io.hotverbs.verbs.Capability.MEMORY_WINDOWS;
import static io.hotverbs.verbs.CompletionOpcode.BIND_WINDOW;
import static io.hotverbs.verbs.CompletionOpcode.LOCAL_INVALIDATE;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionStatus.MW_BIND_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_ACCESS_ERR;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.EPERM;
import static io.hotverbs.verbs.MemoryWindow.Type.TYPE_1;
import static io.hotverbs.verbs.MemoryWindow.Type.TYPE_2;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.RemoteRegion;
import java.util.List;
import java.util.Optional;

/** Memory windows. The far side binds them, and the near side reaches through them. */
@Needs(MEMORY_WINDOWS)
final class WindowRules {
    private static final List<MemoryWindow.Type> TYPES = List.of(TYPE_1, TYPE_2);
    private static final int START = 256;
    private static final int LENGTH = 64;

    private WindowRules() {}

    @Rule(number = 23, title = "A new window opens nothing")
    static void unbound(Rig rig) {
        Buffer target = bindable(rig.domain);
        forEach(TYPES, type -> {
            RemoteRegion unbound = rig.domain.createWindow(type).remote();
            rig.connect().access(Operation.READ, unbound, 0, REM_ACCESS_ERR);
            rig.connect()
                    .access(
                            Operation.WRITE,
                            new RemoteRegion(target.remote.address(), LENGTH, unbound.key()),
                            0,
                            REM_ACCESS_ERR);
        });
        target.verify();
    }

    @Rule(number = 24, title = "A bind of either type completes as BIND_WINDOW and opens its range")
    static void binding(Rig rig) {
        forEach(TYPES, type -> {
            ConnectedEnds connection = rig.connect();
            Buffer target = bindable(rig.domain);
            MemoryWindow window = open(rig, type, connection, target);
            expectEqual("the window's type", window.type(), type);
            connection.access(Operation.WRITE, window.remote(), 8, SUCCESS);
            target.shouldHold(START + 8, connection.near().buffer, 0, Long.BYTES)
                    .verify();
        });
    }

    @Rule(number = 25, title = "A bind needs WINDOW_BIND, and LOCAL_WRITE to let peers write")
    static void rightsToBind(Rig rig) {
        Buffer readOnly = new Buffer(rig.domain, WINDOW_BIND);
        forEach(TYPES, type -> {
            bind(rig.connect(), rig.domain.createWindow(type), rig.buffer(), START, LENGTH, REMOTE_READ)
                    .completes(1, MW_BIND_ERR);
            bind(rig.connect(), rig.domain.createWindow(type), readOnly, START, LENGTH, REMOTE_READ)
                    .succeeds(1, BIND_WINDOW);
            forEach(
                    List.of(REMOTE_WRITE, REMOTE_ATOMIC),
                    right -> bind(rig.connect(), rig.domain.createWindow(type), readOnly, START, LENGTH, right)
                            .completes(1, MW_BIND_ERR));
        });
    }

    @Rule(number = 26, title = "A bind that leaves the region gives MW_BIND_ERR")
    static void bindBounds(Rig rig) {
        Buffer target = bindable(rig.domain);
        int last = Buffer.BYTES - LENGTH;
        forEach(TYPES, type -> {
            ConnectedEnds connection = rig.connect();
            bind(connection, rig.domain.createWindow(type), target, last, LENGTH, REMOTE_READ)
                    .succeeds(1, BIND_WINDOW);
            bind(connection, rig.domain.createWindow(type), target, last + 1, LENGTH, REMOTE_READ)
                    .completes(1, MW_BIND_ERR);
        });
    }

    @Rule(number = 27, title = "A window limits range and rights, whatever its region allows")
    static void windowLimits(Rig rig) {
        Buffer target = new Buffer(rig.domain, WINDOW_BIND, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC);
        forEach(TYPES, type -> {
            forEach(List.of(-1, LENGTH - Long.BYTES + 1), offset -> {
                ConnectedEnds connection = rig.connect();
                RemoteRegion window = open(rig, type, connection, target).remote();
                connection.access(Operation.READ, window, LENGTH - Long.BYTES, SUCCESS);
                connection.access(
                        Operation.WRITE,
                        new RemoteRegion(window.address() + offset, LENGTH, window.key()),
                        0,
                        REM_ACCESS_ERR);
            });
            forEach(rig.remoteOperations(), operation -> {
                ConnectedEnds connection = rig.connect();
                MemoryWindow window = rig.domain.createWindow(type);
                bind(connection, window, target, START, LENGTH, rig.rightsExcept(LOCAL_WRITE, operation.right()))
                        .succeeds(1, BIND_WINDOW);
                connection.access(operation, window.remote(), 0, REM_ACCESS_ERR);
            });
        });
        target.verify();
    }

    @Rule(number = 28, title = "A window, its region and the binding pair share one domain")
    static void domains(Rig rig) {
        ProtectionDomain other = rig.context.createProtectionDomain();
        MemoryWindow foreign = other.createWindow(TYPE_1);
        ConnectedEnds connection = rig.connect();
        Buffer local = bindable(rig.domain);
        expectRefusal(
                EPERM, "binding across domains", () -> bind(connection, foreign, local, START, LENGTH, REMOTE_READ));
        bind(connection, foreign, bindable(other), START, LENGTH, REMOTE_READ).completes(1, MW_BIND_ERR);
    }

    @Rule(number = 29, title = "An empty bind revokes a type 1 window, and fails on type 2")
    static void emptyBind(Rig rig) {
        Buffer target = bindable(rig.domain);
        ConnectedEnds connection = rig.connect();
        MemoryWindow window = open(rig, TYPE_1, connection, target);
        RemoteRegion old = window.remote();
        connection.access(Operation.READ, old, 0, SUCCESS);
        bind(connection, window, target, START, 0, REMOTE_READ).succeeds(1, BIND_WINDOW);
        connection.access(Operation.READ, old, 0, REM_ACCESS_ERR);

        bind(rig.connect(), rig.domain.createWindow(TYPE_2), target, START, 0, REMOTE_READ)
                .completes(1, MW_BIND_ERR);
    }

    @Rule(number = 30, title = "Type 1 serves every pair of its domain, type 2 only the one that bound it")
    static void whoIsServed(Rig rig) {
        forEach(TYPES, type -> {
            ConnectedEnds binder = rig.connect();
            RemoteRegion window = open(rig, type, binder, bindable(rig.domain)).remote();
            rig.connect().access(Operation.READ, window, 0, type == TYPE_1 ? SUCCESS : REM_ACCESS_ERR);
            binder.access(Operation.READ, window, 0, SUCCESS);
        });
    }

    private enum Revocation {
        LOCALLY,
        BY_THE_PEER,
        BY_FREEING
    }

    @Rule(number = 31, title = "A type 2 key dies when either side invalidates it or its window is freed")
    static void invalidation(Rig rig) {
        forEach(List.of(Revocation.values()), revocation -> {
            ConnectedEnds connection = rig.connect();
            End near = connection.near();
            End far = connection.far();
            MemoryWindow window = open(rig, TYPE_2, connection, bindable(rig.domain));
            RemoteRegion old = window.remote();
            connection.access(Operation.READ, old, 0, SUCCESS);
            switch (revocation) {
                case LOCALLY -> {
                    expectPosted(far.pair.invalidate(2, old.key(), SIGNALED));
                    far.succeeds(2, LOCAL_INVALIDATE);
                }
                case BY_THE_PEER -> {
                    far.receive(2);
                    expectPosted(near.pair.sendWithInvalidate(3, near.region, 0, Long.BYTES, old.key(), SIGNALED));
                    near.succeeds(3, SEND);
                    expectEqual(
                            "the invalidated key", far.succeeds(2, RECEIVE).invalidatedKey(), Optional.of(old.key()));
                }
                case BY_FREEING -> window.close();
            }
            connection.access(Operation.READ, old, 0, REM_ACCESS_ERR);
        });
    }

    @Rule(number = 32, title = "A region cannot be deregistered under a bound window")
    static void busyRegion(Rig rig) {
        forEach(TYPES, type -> {
            ConnectedEnds connection = rig.connect();
            Buffer target = bindable(rig.domain);
            MemoryWindow window = open(rig, type, connection, target);
            expectRefusal(EBUSY, "deregistering", target.region::close);
            connection.access(Operation.READ, window.remote(), 0, SUCCESS);
            connection.near().buffer.shouldHold(0, target, START, Long.BYTES).verify();
            window.close();
            target.region.close();
        });
    }

    /** Returns a buffer that peers can reach through a window alone. */
    private static Buffer bindable(ProtectionDomain domain) {
        return new Buffer(domain, WINDOW_BIND, LOCAL_WRITE);
    }

    private static MemoryWindow open(Rig rig, MemoryWindow.Type type, ConnectedEnds connection, Buffer target) {
        MemoryWindow window = rig.domain.createWindow(type);
        bind(connection, window, target, START, LENGTH, REMOTE_READ, REMOTE_WRITE)
                .succeeds(1, BIND_WINDOW);
        return window;
    }

    /** Posts a bind as request 1, and returns the end on which it completes. */
    private static End bind(
            ConnectedEnds connection, MemoryWindow window, Buffer target, long offset, long length, Access... rights) {
        expectPosted(connection.far().pair.bind(1, window, target.region, offset, length, SIGNALED, rights));
        return connection.far();
    }
}
