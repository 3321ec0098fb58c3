package io.hotverbs.provider.hfi1.adapter;

import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.Rings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The receive contexts, and the eager buffer through which every packet goes that is not expected. */
public final class Adapter {

    private static final int DEFAULT_CONTEXTS = 4;

    private final List<ModelledContext> contexts;

    /** Software empties it before the next packet is taken from the link, so one is enough. */
    private final MemorySegment eagerBuffer = Arena.ofAuto().allocate(Mtu.MTU_10240.bytes(), 64);

    public Adapter(Map<String, String> options, Rings memory) {
        var pageSets = new PageSets(new PhysicalMemory(options.getOrDefault("page.runs", "512")));
        int entries = numberIn(options, "tid.entries", ExpectedArray.MOST_ENTRIES);
        int flows = numberIn(options, "tid.flows", FlowTable.MOST_FLOWS);
        int generation = numberIn(options, "tid.generation", FlowTable.RANDOM);
        // Context 0 is the control context, which takes no queue pairs.
        contexts = IntStream.rangeClosed(1, numberIn(options, "contexts", DEFAULT_CONTEXTS))
                .mapToObj(number -> new ModelledContext(
                        number,
                        new ExpectedArray(memory, number, entries),
                        new FlowTable(memory, number, flows, generation),
                        pageSets))
                .toList();
    }

    private static int numberIn(Map<String, String> options, String name, int otherwise) {
        String text = options.get(name);
        return text == null ? otherwise : Integer.parseInt(text);
    }

    public ModelledContext contextOf(int queuePair) {
        return contexts.get(queuePair % contexts.size());
    }

    /** Returns whether TID RDMA has ever used its tables. */
    public boolean hasCarriedTid() {
        return contexts.stream().anyMatch(context -> context.flows().hasBeenUsed());
    }

    public MemorySegment eagerBuffer() {
        return eagerBuffer;
    }

    /** Returns false if the payload does not fit. */
    public boolean fillEagerBuffer(MemorySegment link, long payload, int length) {
        boolean fits = length <= eagerBuffer.byteSize();
        if (fits && length > 0) {
            MemorySegment.copy(link, payload, eagerBuffer, 0, length);
        }
        return fits;
    }
}
