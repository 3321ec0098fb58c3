package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.abi.QueuePairRings;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** One case of the vectors: a driver on a stub kernel, and the answers that it gives in the vectors' own terms. */
final class VectorCase {

    private static final Gson JSON = new Gson();
    private static final int POLL_ERROR = -2;

    private final StubKernel kernel;
    private final Hip08Driver driver;
    private final VectorImage image;
    private final Map<Integer, QueuePairAttributes> attributes = new HashMap<>();

    private JsonObject in;
    private JsonObject out;

    VectorCase(JsonObject open) {
        boolean hasWindows = open.get("case").getAsString().equals("withdrawn");
        in = open.getAsJsonObject("in");
        Set<Feature> features = EnumSet.of(Feature.ATOMICS, Feature.SHARED_QUEUES);
        Map<String, Feature> named = Map.of(
                "cq_record",
                Feature.COMPLETION_QUEUE_RECORDS,
                "qp_record",
                Feature.QUEUE_PAIR_RECORDS,
                "srq_record",
                Feature.SHARED_QUEUE_RECORDS);
        in.getAsJsonArray("features")
                .forEach(name ->
                        features.add(requireNonNull(named.get(name.getAsString()), name + " is not a hip08's")));
        if (hasWindows) {
            features.add(Feature.WINDOWS);
        }
        Map<Limit, Long> limits = Map.of(
                Limit.INLINE_BYTES, wide("max_inline"),
                Limit.QUEUE_DEPTH, wide("max_qp_wr"),
                Limit.BUFFERS_PER_REQUEST, wide("max_sge"),
                Limit.COMPLETION_QUEUE_CAPACITY, wide("max_cqe"),
                Limit.SHARED_QUEUE_DEPTH, wide("max_srq_wr"));
        kernel = new StubKernel(new DeviceAttributes(
                number("hw_ver"), wide("fw_ver"), number("cqe_size"), number("max_srq_sge"), features, limits));
        driver = new Hip08Driver(kernel, EnumSet.allOf(Feature.class));
        image = new VectorImage(hasWindows);
    }

    void replay(JsonObject step) {
        in = step.getAsJsonObject("in");
        out = new JsonObject();
        JsonObject expected = step.getAsJsonObject("out").deepCopy();
        String title = "step " + step.get("step") + " of " + step.get("case") + ", " + step.get("op");
        image.prepare(step.get("pre"));
        kernel.stores.clear();
        kernel.flushes.clear();

        call(step.get("op").getAsString());

        reportEffects();
        image.expect(title, expected.remove("mem"), expected.remove("state"));
        if (expected.has("wcs")) {
            expected.getAsJsonArray("wcs")
                    .forEach(completion -> VectorWords.fillUnwritten(completion.getAsJsonObject()));
            VectorWords.dropOpcodesUnknownTo(expected.getAsJsonArray("wcs"), out.getAsJsonArray("wcs"));
        }
        assertThat(out).as(title).isEqualTo(expected);
    }

    private void call(String operation) {
        switch (operation) {
            case "open" -> open();
            case "create_cq" -> answer(this::createCompletionQueue);
            case "create_srq" -> answer(this::createSharedQueue);
            case "create_qp" -> answer(this::createQueuePair);
            case "create_ah" -> say("created", driver.supports(Capability.DATAGRAMS));
            case "modify_qp" -> answer(() -> modify(VectorWords.state(in.get("state")), in.has("sl")));
            case "connect" -> answer(this::connect);
            case "post_send" -> answer(Calls.send(pair(), requests()));
            case "post_recv" -> answer(Calls.receive(pair(), requests()));
            case "post_srq_recv" -> answer(Calls.receive(driver.sharedQueues.get(number("srq")), requests()));
            case "poll_cq" -> poll();
            case "arm_cq" ->
                answer(() -> completionQueue().arm(in.get("solicited").getAsBoolean()));
            case "cq_event" -> IntStream.range(0, number("count")).forEach(_ -> kernel.raiseEvent(number("cq")));
            case "destroy_qp" -> answer(this::destroy);
            case "churn" -> churn();
            default -> throw new AssertionError("the operation " + operation + " is unknown");
        }
    }

    private void open() {
        boolean matched = Calls.pciIds().contains("19e5:%04x".formatted(number("pci_device")));
        say("matched", matched);
        if (matched) {
            say("fw_ver", driver.device.firmwareText());
        }
    }

    private void createCompletionQueue() {
        Hip08CompletionQueue queue = driver.createCompletionRing(number("cqn"), number("cqe"), StubKernel.newMemory());
        image.watch(queue);
        say("cqe", queue.capacity());
        say("depth", queue.ring.depth);
        say("cqe_size", queue.ring.entryBytes);
        say("bytes", bytesOf(queue.ring));
    }

    private void createSharedQueue() {
        Hip08SharedQueue queue = driver.createSharedQueue(
                new SharedQueueSetup(number("srqn"), 1, number("max_wr"), number("max_sge")), StubKernel.newMemory());
        image.watch(queue);
        say("max_wr", queue.depth());
        say("max_sge", queue.buffersPerReceive());
        say("srq_limit", queue.limit());
        say("depth", queue.wqes.depth);
        say("wqe_size", queue.wqes.entryBytes);
        say("wqe_bytes", bytesOf(queue.wqes));
        say("idx_bytes", bytesOf(queue.indexes));
    }

    private static long bytesOf(Ring ring) {
        return new Sizing.Area(ring.depth, ring.entryBytes).bytes();
    }

    private void createQueuePair() {
        int[] asked = JSON.fromJson(in.get("cap"), int[].class);
        var setup = new QueuePairSetup(
                number("qpn"),
                QueuePairType.valueOf(in.get("type").getAsString()),
                1,
                number("send_cq"),
                number("recv_cq"),
                in.has("srq") ? number("srq") : 0,
                new QueuePairCapacity(asked[0], asked[1], asked[2], asked[3], asked[4]),
                in.has("sq_sig_all")
                        && !List.of("0", "false").contains(in.get("sq_sig_all").getAsString()));
        Hip08QueuePair pair = driver.createQueuePair(setup, StubKernel.newMemory());
        image.watch(pair);
        QueuePairCapacity granted = pair.capacity();
        QueuePairRings rings = pair.rings;
        say(
                "cap",
                List.of(
                        granted.sendDepth(),
                        granted.receiveDepth(),
                        granted.sendBuffers(),
                        granted.receiveBuffers(),
                        granted.inlineBytes()));
        say("sq_depth", rings.sends().depth);
        say("sq_max_sge", pair.areas.buffersPerSend());
        say("sge_count", rings.extended().depth);
        say(
                "sge_offset",
                rings.extended().memory.address() - rings.sends().memory.address());
        say("rq_depth", rings.receives().depth);
        say("rq_wqe_size", rings.receives().entryBytes);
        say(
                "rq_offset",
                rings.receives().memory.address() - rings.sends().memory.address());
        say("bytes", pair.areas.bytes());
    }

    private void connect() {
        modify(QueuePairState.INIT, false);
        modify(QueuePairState.RTR, true);
        modify(QueuePairState.RTS, false);
    }

    /** As the core does it: with all attributes since the last reset, which a refused move leaves as they were. */
    private void modify(QueuePairState target, boolean hasAddress) {
        QueuePairAttributes all = target == QueuePairState.RESET
                ? QueuePairAttributes.NONE
                : attributes.getOrDefault(number("qp"), QueuePairAttributes.NONE);
        all = hasAddress ? all.with(QueuePairAttribute.SERVICE_LEVEL, number("sl")) : all;
        try {
            pair().configure(all, null);
            pair().moveTo(target);
            attributes.put(number("qp"), all);
        } finally {
            // This one was the caller's wish and not the driver's.
            kernel.flushes.clear();
        }
    }

    private void poll() {
        try {
            List<CompletionEntry> entries = Calls.poll(completionQueue(), number("max"));
            say("ret", entries.size());
            say("wcs", entries.stream().map(VectorWords::completion).toList());
        } catch (CorruptCqeException corrupt) {
            assertThat(corrupt).hasMessageContaining("qp_number");
            say("ret", POLL_ERROR);
        }
    }

    private void destroy() {
        Hip08QueuePair pair = pair();
        pair.close();
        image.forget(pair);
    }

    private void churn() {
        Hip08QueuePair pair = pair();
        Hip08CompletionQueue queue = pair.sendCompletions;
        var request = new WorkRequest();
        request.flags = SIGNALED.bits();
        for (int round = 0; round < number("count"); round++) {
            kernel.stores.clear();
            request.id = round;
            int at = queue.ring.at(queue.consumerIndex);
            queue.ring.entry(queue.consumerIndex).fill((byte) 0);
            queue.ring.set(at, Cqe.WQE_INDEX, pair.sends.head);
            queue.ring.set(at, Cqe.QUEUE_PAIR, pair.setup.number());
            queue.ring.set(at, Cqe.OWNER, queue.consumerIndex / queue.ring.depth % 2 == 0);
            assertThat(Calls.send(pair, List.of(request))).isEqualTo(Calls.Posted.ALL);
            assertThat(Calls.poll(queue, 1)).extracting(CompletionEntry::id).containsExactly(request.id);
        }
    }

    private void reportEffects() {
        if (!kernel.stores.isEmpty()) {
            say(
                    "mmio",
                    kernel.stores.stream()
                            .map(store -> Map.of(
                                    "page",
                                    "uar",
                                    "offset",
                                    store.offset(),
                                    "hex",
                                    HexFormat.of().toHexDigits(Long.reverseBytes(store.value()))))
                            .toList());
        }
        if (!kernel.flushes.isEmpty()) {
            say(
                    "kernel",
                    kernel.flushes.stream()
                            .map(flush -> Map.of(
                                    "qp",
                                    flush.queuePair(),
                                    "state",
                                    "ERR",
                                    "ret",
                                    flush.granted() ? 0 : Calls.INVALID))
                            .toList());
        }
    }

    private void answer(Runnable call) {
        say("ret", Calls.errnoOf(call));
    }

    private void answer(Calls.Posted posted) {
        say("ret", posted.errno());
        if (posted.errno() != 0) {
            say("bad_wr", posted.blamed());
        }
    }

    private void say(String key, Object value) {
        out.add(key, JSON.toJsonTree(value));
    }

    private List<WorkRequest> requests() {
        return in.getAsJsonArray("wrs").asList().stream()
                .map(request -> VectorWords.request(request.getAsJsonObject(), image))
                .toList();
    }

    private Hip08QueuePair pair() {
        return driver.queuePairs.get(number("qp"));
    }

    private Hip08CompletionQueue completionQueue() {
        return driver.completionQueues.get(number("cq"));
    }

    private int number(String key) {
        return (int) wide(key);
    }

    private long wide(String key) {
        return VectorWords.number(in.get(key));
    }
}
