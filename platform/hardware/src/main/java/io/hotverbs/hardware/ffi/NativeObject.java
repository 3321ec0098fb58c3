package io.hotverbs.hardware.ffi;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.spi.Resource;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Something that a library made, with the call that destroys it. So it can be closed when no provider is loaded. */
public final class NativeObject implements Resource {
    /** Holding them here keeps what they use from being collected, even if the card never lets go of one. */
    private static final Set<NativeObject> LIVE = Collections.newSetFromMap(new IdentityHashMap<>());

    private final long address;
    private final @Nullable NativeObject owner;
    private final CFunction destructor;
    private final long[] arguments;
    private final List<MemorySegment> used = new ArrayList<>(1);
    private int dependents;
    private boolean closing;
    private volatile boolean cardIsGone;

    /** The owner is destroyed only after this. The destructor gets the address, and then {@code moreArguments}. */
    public NativeObject(long address, @Nullable NativeObject owner, CFunction destructor, long... moreArguments) {
        this.address = address;
        this.owner = owner;
        this.destructor = destructor;
        this.arguments = LongStream.concat(LongStream.of(address), LongStream.of(moreArguments))
                .toArray();
        synchronized (LIVE) {
            LIVE.add(this);
            if (owner != null) {
                owner.dependents++;
            }
        }
    }

    @Override
    public long address() {
        return address;
    }

    /** Keeps memory from being collected until this is destroyed. */
    public NativeObject using(MemorySegment memory) {
        used.add(memory);
        return this;
    }

    /** Lets go of all but the memory that was added last. */
    public void dropEarlierMemory() {
        used.subList(0, used.size() - 1).clear();
    }

    @Override
    public void close() {
        synchronized (LIVE) {
            closing = true;
            if (dependents > 0 || !LIVE.contains(this)) {
                return;
            }
        }
        int failure = destructor.call(arguments).failure();
        // Linux answers EIO once it has taken the card away, and with it the object.
        // The library then still counts it among the users of its owner, and refuses to destroy that.
        boolean gone = cardIsGone || failure == Errnos.EIO.value();
        if (failure != 0 && !gone) {
            throw destructor.failure(failure);
        }
        boolean ownerWaits;
        synchronized (LIVE) {
            LIVE.remove(this);
            used.clear();
            if (gone && owner != null) {
                owner.cardIsGone = true;
            }
            ownerWaits = owner != null && --owner.dependents == 0 && owner.closing;
        }
        if (ownerWaits) {
            requireNonNull(owner).close();
        }
    }
}
