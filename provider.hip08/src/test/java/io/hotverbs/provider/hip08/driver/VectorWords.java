package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static io.hotverbs.verbs.SendFlags.SOLICITED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Translates between the vectors' names for things, which are those of libibverbs, and ours. */
final class VectorWords {

    private static final int WIDEST_OPERAND = 64;

    private VectorWords() {}

    static long number(JsonElement value) {
        String text = value == null ? "0" : value.getAsString();
        return text.startsWith("0x") ? Long.parseUnsignedLong(text.substring(2), 16) : Long.parseLong(text);
    }

    static QueuePairState state(JsonElement name) {
        return name.getAsString().equals("ERR") ? QueuePairState.ERROR : QueuePairState.valueOf(name.getAsString());
    }

    /** What an opcode does not use is rubbish, as it may be in a request that the core uses again. */
    static WorkRequest request(JsonObject json, VectorImage image) {
        var request = new WorkRequest();
        request.id = number(json.get("wr_id"));
        request.opcode = json.has("opcode") ? opcode(json.get("opcode").getAsString()) : Opcode.SEND;
        Map<String, SendFlags> flags =
                Map.of("FENCE", FENCE, "SIGNALED", SIGNALED, "SOLICITED", SOLICITED, "INLINE", INLINE);
        request.flags = listAt(json, "flags").stream()
                .mapToInt(name -> flags.get(name.getAsString()).bits())
                .sum();
        for (JsonElement sge : listAt(json, "sges")) {
            JsonArray parts = sge.getAsJsonArray();
            request.buffers.add((int) number(parts.get(2)), number(parts.get(0)), number(parts.get(1)));
        }
        request.immediate = (int) orRubbish(json, json.has("imm") ? "imm" : "invalidate_rkey");
        request.remoteKey = (int) orRubbish(json, "rkey");
        request.remoteAddress = orRubbish(json, "remote_addr");
        boolean swaps = request.opcode == Opcode.COMPARE_AND_SWAP;
        request.swapOrAdd = orRubbish(json, swaps ? "swap" : "compare_add");
        request.compare = swaps ? number(json.get("compare_add")) : -1;
        if (json.has("bind")) {
            addBind(json.getAsJsonObject("bind"), request);
        } else if (request.opcode.isAtomic()) {
            addWideOperands(request, image);
        } else if (request.has(INLINE)) {
            addInline(request, image);
        }
        return request;
    }

    private static long orRubbish(JsonObject json, String key) {
        return json.has(key) ? number(json.get(key)) : -1;
    }

    private static List<JsonElement> listAt(JsonObject json, String key) {
        return json.has(key) ? json.getAsJsonArray(key).asList() : List.of();
    }

    private static Opcode opcode(String name) {
        return switch (name) {
            case "SEND" -> Opcode.SEND;
            case "SEND_WITH_IMM" -> Opcode.SEND_WITH_IMMEDIATE;
            case "SEND_WITH_INV" -> Opcode.SEND_WITH_INVALIDATE;
            case "RDMA_WRITE" -> Opcode.WRITE;
            case "RDMA_WRITE_WITH_IMM" -> Opcode.WRITE_WITH_IMMEDIATE;
            case "RDMA_READ" -> Opcode.READ;
            case "ATOMIC_CMP_AND_SWP" -> Opcode.COMPARE_AND_SWAP;
            case "ATOMIC_FETCH_AND_ADD" -> Opcode.FETCH_AND_ADD;
            case "LOCAL_INV" -> Opcode.LOCAL_INVALIDATE;
            case "BIND_MW" -> Opcode.BIND_WINDOW;
            // The one opcode of ours that a hip08 has never had stands for all such.
            default -> Opcode.FAST_REGISTER;
        };
    }

    private static void addBind(JsonObject bind, WorkRequest request) {
        request.immediate = (int) number(bind.get("new_rkey"));
        request.remoteKey = (int) number(bind.get("mr_rkey"));
        request.remoteAddress = number(bind.get("addr"));
        request.windowLength = number(bind.get("length"));
        request.windowOfType2 = number(bind.get("mw_type")) == 2;
        request.access = Access.mask(listAt(bind, "access").stream()
                .map(name -> Access.valueOf(name.getAsString()))
                .toList());
    }

    /** Copies the operands from host memory to the inline data, and gives them their addresses there. */
    private static void addWideOperands(WorkRequest request, VectorImage image) {
        if (request.buffers.size() > 0 && request.buffers.length(0) > Long.BYTES) {
            ByteBuffer data = ByteBuffer.allocate(1 + 2 * WIDEST_OPERAND).position(1);
            data.put(image.host(request.swapOrAdd, WIDEST_OPERAND)).put(image.host(request.compare, WIDEST_OPERAND));
            request.inlineData = MemorySegment.ofArray(data.array());
            request.swapOrAdd = request.swapOrAdd == 0 ? 0 : 1;
            request.compare = request.compare == 0 ? 0 : 1 + WIDEST_OPERAND;
        }
    }

    private static void addInline(WorkRequest request, VectorImage image) {
        ByteBuffer data = ByteBuffer.allocate(Math.toIntExact(request.buffers.totalLength()));
        for (int entry = 0; entry < request.buffers.size(); entry++) {
            data.put(image.host(request.buffers.address(entry), (int) request.buffers.length(entry)));
        }
        request.inlineData = MemorySegment.ofArray(data.array());
        request.inlineLength = data.capacity();
    }

    static Map<String, Object> completion(CompletionEntry entry) {
        List<String> flags = new ArrayList<>();
        if ((entry.flags & CompletionEntry.WITH_IMMEDIATE) != 0) {
            flags.add("WITH_IMM");
        }
        if ((entry.flags & CompletionEntry.WITH_INVALIDATE) != 0) {
            flags.add("WITH_INV");
        }
        assertThat(entry.flags & ~(CompletionEntry.WITH_IMMEDIATE | CompletionEntry.WITH_INVALIDATE))
                .isZero();
        return Map.of(
                "wr_id",
                "0x" + Long.toHexString(entry.id),
                "status",
                entry.status.name(),
                "opcode",
                nameOf(entry.opcode),
                "vendor_err",
                entry.vendorError,
                "byte_len",
                entry.length,
                "qp_num",
                entry.queuePairNumber,
                "flags",
                flags,
                entry.hasInvalidatedKey() ? "invalidated_rkey" : "imm",
                Integer.toUnsignedLong(entry.immediate));
    }

    private static String nameOf(CompletionOpcode opcode) {
        return switch (opcode) {
            case SEND, FAST_REGISTER -> opcode.name();
            case WRITE -> "RDMA_WRITE";
            case READ -> "RDMA_READ";
            case COMPARE_AND_SWAP -> "COMP_SWAP";
            case FETCH_AND_ADD -> "FETCH_ADD";
            case BIND_WINDOW -> "BIND_MW";
            case LOCAL_INVALIDATE -> "LOCAL_INV";
            case RECEIVE -> "RECV";
            case RECEIVE_WRITE_WITH_IMMEDIATE -> "RECV_RDMA_WITH_IMM";
        };
    }

    /** A field that the C driver leaves as the caller had it is empty in ours. */
    static void fillUnwritten(JsonObject completion) {
        completion.asMap().putIfAbsent("byte_len", new JsonPrimitive(0));
        completion.asMap().putIfAbsent("flags", new JsonArray());
        if (!completion.has("invalidated_rkey")) {
            completion.asMap().putIfAbsent("imm", new JsonPrimitive(0));
        }
    }

    /** Ours cannot leave an opcode empty, and gives the plainest. */
    static void dropOpcodesUnknownTo(JsonArray expected, JsonArray actual) {
        for (int i = 0; actual != null && i < Math.min(expected.size(), actual.size()); i++) {
            if (!expected.get(i).getAsJsonObject().has("opcode")) {
                assertThat(actual.get(i).getAsJsonObject().remove("opcode").getAsString())
                        .isIn("SEND", "RECV");
                // Unlike today's rdma-core, the driver takes no unknown opcode for a success.
                JsonObject entry = expected.get(i).getAsJsonObject();
                if (entry.get("status").getAsString().equals("SUCCESS")) {
                    entry.addProperty("status", "GENERAL_ERR");
                }
            }
        }
    }
}
