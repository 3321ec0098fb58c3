package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.ffi.AhAttr;
import io.hotverbs.hardware.ffi.CFunction;
import io.hotverbs.hardware.ffi.NativeObject;
import io.hotverbs.hardware.port.LockedMemory;
import io.hotverbs.hardware.port.PortPath;
import io.hotverbs.provider.ibverbs.abi.Contexts;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.Keys;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.DriverResources;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Domains, regions, windows and address handles. */
record IbverbsResources(OpenCard card) implements DriverResources {
    @Override
    public Resource createDomain() {
        return card.own(Ibverbs.ALLOC_PD.create(card.context), Ibverbs.DEALLOC_PD);
    }

    @Override
    public Keyed register(Resource domain, Mapping mapping, int access) {
        MemorySegment memory = mapping.memory();
        long region = LockedMemory.pinning(
                memory.byteSize() + " bytes",
                () -> mapping.base() == memory.address()
                        ? Ibverbs.REG_MR.create(domain.address(), memory.address(), memory.byteSize(), access)
                        : Ibverbs.REG_MR_IOVA.create(
                                domain.address(), memory.address(), memory.byteSize(), mapping.base(), access));
        return keysOf(card.own(region, Ibverbs.DEREG_MR).using(memory));
    }

    /** After a failure it is not known which memory the card has, so both stay. */
    @Override
    public Keyed reregister(Resource resource, Resource domain, @Nullable MemorySegment memory, int access) {
        var region = (NativeObject) resource;
        int changes = Keys.CHANGE_DOMAIN.value()
                | Keys.CHANGE_ACCESS.value()
                | (memory == null ? 0 : Keys.CHANGE_MEMORY.value());
        MemorySegment next = Objects.requireNonNullElse(memory, MemorySegment.NULL);
        if (memory != null) {
            region.using(memory);
        }
        return LockedMemory.pinning(memory == null ? "other rights" : memory.byteSize() + " bytes", () -> {
            CFunction.Outcome outcome = Ibverbs.REREG_MR.call(
                    region.address(), changes, domain.address(), next.address(), next.byteSize(), access);
            if ((int) outcome.value() != 0) {
                throw Ibverbs.REREG_MR.failure(outcome.errno());
            }
            if (memory != null) {
                region.dropEarlierMemory();
            }
            return keysOf(region);
        });
    }

    private static Keyed keysOf(Resource region) {
        return new Keyed(region, Keys.LKEY.getInt(region.address()), Keys.RKEY.getInt(region.address()));
    }

    @Override
    public Keyed createWindow(Resource domain, MemoryWindow.Type type) {
        long window = card.operation(Contexts.ALLOC_MW)
                .create(domain.address(), (type == MemoryWindow.Type.TYPE_1 ? Keys.TYPE_1 : Keys.TYPE_2).value());
        int key = Keys.WINDOW_KEY.getInt(window);
        return new Keyed(card.own(window, card.operation(Contexts.DEALLOC_MW)), key, key);
    }

    @Override
    public Resource createAddressHandle(Resource domain, Route route) {
        var path = (PortPath) route;
        try (Arena arena = Arena.ofConfined()) {
            long vector = AhAttr.STRUCT.allocate(arena);
            path.writeTo(vector);
            return card.own(Ibverbs.CREATE_AH.create(domain.address(), vector), Ibverbs.DESTROY_AH);
        } catch (VerbsException refusal) {
            throw path.explain(refusal);
        }
    }
}
