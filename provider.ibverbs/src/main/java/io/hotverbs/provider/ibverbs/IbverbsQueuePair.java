package io.hotverbs.provider.ibverbs;

import static java.util.Objects.requireNonNull;

import io.hotverbs.hardware.ffi.AhAttr;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.QpAttr;
import io.hotverbs.hardware.port.PortPath;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.QpMask;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class IbverbsQueuePair extends Adopted implements DriverQueuePair {
    private static final QueuePairState[] STATES = Stream.of(QueuePairState.values())
            .sorted(Comparator.comparingInt(QueuePairState::code))
            .toArray(QueuePairState[]::new);
    private static final Field GROUP = AhAttr.DGID;

    private final Rings rings;
    private final QueuePairCapacity capacity;
    private @Nullable PortPath path;
    private Set<Gid> groups = Set.of();

    IbverbsQueuePair(IbverbsDriver driver, QueuePairSetup setup, Rings rings) {
        super(driver, rings, () -> requestFor(driver, setup).create(driver.card, sizesIn(rings)));
        this.rings = rings;
        long[] sizes = sizesIn(rings);
        boolean receives = setup.capacity().receiveDepth() > 0;
        capacity = new QueuePairCapacity(
                (int) sizes[0],
                receives ? (int) sizes[1] : 0,
                (int) Math.min(sizes[2], driver.mostBuffers()),
                receives ? (int) Math.min(sizes[3], driver.mostBuffers()) : 0,
                (int) sizes[4]);
    }

    private static long[] sizesIn(Rings rings) {
        return rings.words("sizes", PairRequest.SIZES);
    }

    private static PairRequest requestFor(IbverbsDriver driver, QueuePairSetup setup) {
        return new PairRequest(
                setup,
                driver.host.domainResource(setup.domain()).address(),
                requireNonNull(driver.completionQueues.get(setup.sendCompletions())).address,
                requireNonNull(driver.completionQueues.get(setup.receiveCompletions())).address,
                setup.sharedReceives() == 0
                        ? 0
                        : requireNonNull(driver.sharedQueues.get(setup.sharedReceives())).address);
    }

    @Override
    public OptionalInt cardNumber() {
        return OptionalInt.of(Queues.QP_NUMBER.getInt(address));
    }

    @Override
    public QueuePairCapacity capacity() {
        return capacity;
    }

    /** The library notes the state of each move and each query. */
    @Override
    public QueuePairState state() {
        return stateOf(Queues.QP_STATE.getInt(address));
    }

    @Override
    public QueuePairState queryState() {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = QpAttr.STRUCT.allocate(arena);
            Ibverbs.QUERY_QP.run(address, attributes, QpMask.STATE.value(), Queues.QP_INIT.allocate(arena));
            return stateOf(QpAttr.STATE.getInt(attributes));
        }
    }

    private static QueuePairState stateOf(int code) {
        return code >= 0 && code < STATES.length ? STATES[code] : QueuePairState.ERROR;
    }

    @Override
    public void configure(QueuePairAttributes attributes, @Nullable Route route) {
        path = (PortPath) route;
    }

    @Override
    public void moveTo(QueuePairState state) {
        moveTo(state, QueuePairAttributes.NONE);
    }

    @Override
    public void moveTo(QueuePairState state, QueuePairAttributes changes) {
        Modify.run(driver.card, address, state, changes, path);
    }

    /** Each membership is a resource, so a successor finds it, and it ends before the pair does. */
    @Override
    public void setGroups(Set<Gid> wanted) {
        wanted.forEach(group -> rings.resource("group " + group, () -> join(group)));
        groups.stream().filter(group -> !wanted.contains(group)).forEach(group -> rings.release("group " + group));
        groups = wanted;
    }

    private Resource join(Gid group) {
        MemorySegment vector = Arena.ofAuto().allocate(AhAttr.STRUCT.bytes(), Long.BYTES);
        GROUP.setGid(vector.address(), group);
        Ibverbs.ATTACH_MCAST.run(address, GROUP.addressIn(vector.address()), 0);
        return driver.card
                .own(address, Ibverbs.DETACH_MCAST, GROUP.addressIn(vector.address()), 0)
                .using(vector);
    }

    @Override
    public boolean postSend(WorkRequest request) {
        return driver.poster.send(address, request);
    }

    @Override
    public int postSends(WorkRequest[] requests, int from, int to) {
        return driver.poster.sends(address, requests, from, to);
    }

    @Override
    public boolean postReceive(long id, BufferList buffers) {
        return driver.poster.receive(driver.poster.toOwnQueue, address, id, buffers);
    }

    @Override
    public int postReceives(WorkRequest[] requests, int from, int to) {
        return driver.poster.receives(driver.poster.toOwnQueue, address, requests, from, to);
    }

    /** Posting has rung. */
    @Override
    public void ringSend() {}

    @Override
    public void ringReceive() {}

    @Override
    public void close() {}
}
