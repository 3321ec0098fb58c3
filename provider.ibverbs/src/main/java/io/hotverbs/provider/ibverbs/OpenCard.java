package io.hotverbs.provider.ibverbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.hardware.ffi.CFunction;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.NativeObject;
import io.hotverbs.hardware.port.Port;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Rings;

/** An {@code ibv_context} with its one completion channel. The first driver opens it, and the later ones find it in the card's memory. */
final class OpenCard {
    private static final int LONGEST_NAME = 64;

    final Port port;
    final long context;
    final long channel;

    private final NativeObject owner;

    OpenCard(Port port, Rings cardMemory) {
        this.port = port;
        var opened = (NativeObject)
                cardMemory.resource("context", () -> new NativeObject(open(port), null, Ibverbs.CLOSE_DEVICE));
        context = opened.address();
        owner = (NativeObject) cardMemory.resource(
                "channel",
                () -> new NativeObject(
                        Ibverbs.CREATE_COMP_CHANNEL.create(context), opened, Ibverbs.DESTROY_COMP_CHANNEL));
        channel = owner.address();
    }

    private static long open(Port port) {
        long list = Ibverbs.GET_DEVICE_LIST.create(0);
        try {
            for (long entry = list; pointerAt(entry) != 0; entry += Long.BYTES) {
                long device = pointerAt(entry);
                if (Field.at(Ibverbs.GET_DEVICE_NAME.create(device), LONGEST_NAME)
                        .getString(0)
                        .equals(port.card().name())) {
                    return Ibverbs.OPEN_DEVICE.create(device);
                }
            }
            throw new VerbsException(
                    Errno.ENOENT,
                    "libibverbs does not list " + port.card().name()
                            + ": install its user-space driver (ibverbs-providers), and see verbs:doctor");
        } finally {
            var _ = Ibverbs.FREE_DEVICE_LIST.call(list);
        }
    }

    static long pointerAt(long address) {
        return Field.at(address, Long.BYTES).get(JAVA_LONG, 0);
    }

    /** The channel and the context stay open until what this returns is closed. */
    NativeObject own(long address, CFunction destructor, long... moreArguments) {
        return new NativeObject(address, owner, destructor, moreArguments);
    }

    /** Returns an entry of the context's function table. */
    CFunction operation(Field entry) {
        return new CFunction("ibv_" + entry.member().substring("ops.".length()), entry.get(context));
    }
}
