package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectAtLeast;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Capability.CONNECTION_MANAGER;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Spare;
import io.hotverbs.conformance.rig.Waits;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The connection manager. */
@Needs(CONNECTION_MANAGER)
final class ConnectionRules {

    private ConnectionRules() {}

    @Rule(number = 128, title = "Dialling takes a pair through INIT to RTS, and only from RESET or INIT")
    static void dialling(Rig rig) {
        Dialled dialled = Dialled.on(rig, ConnectionOptions.DEFAULT);
        expectEqual("the state", dialled.call.state(), ConnectionState.CONNECTING);
        expectEqual("the pair's state", dialled.near.pair.state(), QueuePairState.INIT);
        dialled.accept(rig.end(RC), ConnectionOptions.DEFAULT);
        expectRefusal(
                EINVAL,
                "dialling again",
                () -> rig.context.dial(dialled.near.pair, rig.device.gid(), dialled.listener.port()));
    }

    @Rule(number = 129, title = "No way to an address is an error at once, and no answer a timeout")
    static void unreachable(Rig rig) {
        expectRefusal(
                Errno.EHOSTUNREACH, "dialling no address", () -> rig.context.dial(rig.end(RC).pair, new Gid(0, 0), 1));
        Connection call = rig.context.dial(
                rig.end(RC).pair,
                rig.device.gid(),
                rig.context.listen(0).port(),
                ConnectionOptions.DEFAULT.withTimeout(Duration.ofMillis(50)));
        expectFailure(call, Errno.ETIMEDOUT, ConnectionState.UNREACHABLE);
    }

    @Rule(number = 130, title = "Port 0 picks a free port, and one that is taken is refused")
    static void ports(Rig rig) {
        Listener listener = rig.context.listen(0);
        int port = listener.port();
        expectAtLeast("the port", port, 1);
        expect(rig.context.listen(0).port() != port, "two listeners got the same port");
        expectRefusal(Errno.EADDRINUSE, "listening on a taken port", () -> rig.context.listen(port));
        listener.close();
        expectEqual("the port", rig.context.listen(port).port(), port);
    }

    @Rule(number = 131, title = "Each request can be accepted by itself, which leaves both pairs in RTS")
    static void accepting(Rig rig) {
        Listener listener = rig.context.listen(0);
        List<Dialled> both = Stream.generate(() -> Dialled.on(rig, listener, ConnectionOptions.DEFAULT))
                .limit(2)
                .toList();
        for (Dialled dialled : both.reversed()) {
            End far = rig.end(RC);
            dialled.accept(far, ConnectionOptions.DEFAULT);
            expectEqual("the peer", dialled.request.peer(), rig.device.gid());
            forEach(List.of(List.of(dialled.near, far), List.of(far, dialled.near)), ends -> {
                ends.getLast().receive(1);
                ends.getFirst().send(2, 0, 8, SIGNALED);
                ends.getLast().succeeds(1, RECEIVE);
                ends.getFirst().succeeds(2, SEND);
            });
        }
    }

    @Rule(
            number = 132,
            title = "Private data may have 56 bytes in a request, 196 in an acceptance and 148 in a rejection")
    static void privateData(Rig rig) {
        Dialled dialled = Dialled.on(rig, carrying(56));
        expectData(dialled.request.privateData(), 56);
        End far = rig.end(RC);
        expectRefusal(EINVAL, "57 bytes", () -> rig.context.dial(far.pair, rig.device.gid(), 1, carrying(57)));
        expectRefusal(EINVAL, "197 bytes", () -> dialled.request.accept(far.pair, carrying(197)));
        expectRefusal(EINVAL, "149 bytes", () -> dialled.request.reject(data(149)));
        dialled.accept(far, carrying(196));
        expectData(dialled.call.privateData(), 196);
    }

    @Rule(number = 133, title = "A rejection has the reason 28 and its data, and a port without a listener 8")
    static void rejecting(Rig rig) {
        Dialled dialled = Dialled.on(rig, ConnectionOptions.DEFAULT);
        dialled.request.reject(data(148));
        expectFailure(dialled.call, Errno.ECONNABORTED, ConnectionState.REJECTED);
        expectEqual("the reason", dialled.call.rejectReason(), 28);
        expectData(dialled.call.privateData(), 148);

        int port = dialled.listener.port();
        dialled.listener.close();
        Connection unheard = rig.context.dial(rig.end(RC).pair, rig.device.gid(), port);
        expectFailure(unheard, Errno.ECONNREFUSED, ConnectionState.NO_LISTENER);
        expectEqual("the reason", unheard.rejectReason(), 8);
    }

    @Rule(number = 134, title = "The numbers of READs are limited, and the peer sees them swapped")
    static void readDepths(Rig rig) {
        int most = rig.limit(Limit.READS_IN_FLIGHT);
        forEach(
                List.of(QueuePairAttribute.MAX_DEST_RD_ATOMIC, QueuePairAttribute.MAX_QP_RD_ATOMIC),
                depth -> expectRefusal(
                        EINVAL,
                        "one more",
                        () -> rig.context.dial(
                                rig.end(RC).pair,
                                rig.device.gid(),
                                1,
                                ConnectionOptions.DEFAULT.with(depth, most + 1))));
        Dialled dialled = Dialled.on(
                rig,
                ConnectionOptions.DEFAULT
                        .with(QueuePairAttribute.MAX_DEST_RD_ATOMIC, 0)
                        .with(QueuePairAttribute.MAX_QP_RD_ATOMIC, most));
        expectEqual("the initiator depth", dialled.request.initiatorDepth(), 0);
        expectEqual("the responder resources", dialled.request.responderResources(), most);
    }

    @Rule(number = 135, title = "Disconnecting flushes the caller's pair, and the peer's when that disconnects too")
    static void disconnecting(Rig rig) {
        Dialled dialled = Dialled.on(rig, ConnectionOptions.DEFAULT);
        End far = rig.end(RC);
        Connection accepted = dialled.accept(far, ConnectionOptions.DEFAULT);
        dialled.near.receive(1);
        far.receive(2);

        dialled.call.disconnect();
        dialled.near.completes(1, CompletionStatus.WR_FLUSH_ERR);
        forEach(List.of(dialled.call, accepted), side -> expectEnd(side, ConnectionState.DISCONNECTED));
        expectEqual("the peer's pair", far.pair.state(), QueuePairState.RTS);
        accepted.disconnect();
        far.completes(2, CompletionStatus.WR_FLUSH_ERR);
    }

    @Rule(number = 136, title = "When the device is lost, listeners and connections can only be closed")
    static void removal(Rig rig) {
        try (Spare spare = rig.plugSpare();
                Rig doomed = spare.openRig()) {
            Listener listener = doomed.context.listen(0);
            Connection call = doomed.context.dial(doomed.end(RC).pair, doomed.device.gid(), listener.port());
            spare.unplug();
            expectRefusal(Errno.ENODEV, "waiting for a request", () -> Waits.blockFor("a request", listener::await));
            expectRefusal(Errno.ENODEV, "waiting for the connection", () -> awaitEstablished(call));
            call.close();
            listener.close();
        }
    }

    private static byte[] data(int length) {
        byte[] data = new byte[length];
        new SplittableRandom(length).nextBytes(data);
        return data;
    }

    private static ConnectionOptions carrying(int length) {
        return ConnectionOptions.DEFAULT.withPrivateData(data(length));
    }

    private static void expectData(byte[] arrived, int length) {
        expect(Arrays.equals(arrived, data(length)), "the " + length + " bytes of private data have changed");
    }

    private static void awaitEstablished(Connection connection) {
        Waits.blockFor("the connection", _ -> Optional.of(connection.awaitEstablished()));
    }

    private static void expectEnd(Connection connection, ConnectionState state) {
        Waits.blockFor(
                "the end", timeout -> Optional.of(connection.awaitEnd(timeout)).filter(ended -> ended));
        expectEqual("the state", connection.state(), state);
    }

    private static void expectFailure(Connection call, Errno errno, ConnectionState state) {
        expectEnd(call, state);
        expectRefusal(errno, "waiting for the connection", () -> awaitEstablished(call));
    }

    /** A call whose request has arrived. */
    private record Dialled(Listener listener, End near, Connection call, ConnectionRequest request) {

        static Dialled on(Rig rig, ConnectionOptions options) {
            return on(rig, rig.context.listen(0), options);
        }

        static Dialled on(Rig rig, Listener listener, ConnectionOptions options) {
            End near = rig.end(RC);
            Connection call = rig.context.dial(near.pair, rig.device.gid(), listener.port(), options);
            return new Dialled(listener, near, call, Waits.blockFor("the request", listener::await));
        }

        Connection accept(End far, ConnectionOptions options) {
            Connection accepted = request.accept(far.pair, options);
            for (Connection side : List.of(call, accepted)) {
                awaitEstablished(side);
                expectEqual("the state", side.state(), ConnectionState.ESTABLISHED);
            }
            forEach(List.of(near, far), end -> expectEqual("the pair's state", end.pair.state(), QueuePairState.RTS));
            return accepted;
        }
    }
}
