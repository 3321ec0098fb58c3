package io.hotverbs.provider.ibverbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.hotverbs.hardware.ffi.CFunction;
import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.QpAttr;
import io.hotverbs.hardware.ffi.Struct;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler say what every structure, field and constant of the bindings should be. */
class NativeLayoutTest {
    private static final String HEADERS = Stream.of(
                    "stdio.h",
                    "stddef.h",
                    "errno.h",
                    "fcntl.h",
                    "poll.h",
                    "sys/eventfd.h",
                    "infiniband/verbs.h",
                    "infiniband/ib.h",
                    "rdma/rdma_cma.h")
            .map(header -> "#include <" + header + ">\n")
            .collect(Collectors.joining());

    /** C expressions, and what the bindings take them to be. */
    private final Map<String, Set<Long>> assumed = new TreeMap<>();

    private final List<CFunction> functions = new ArrayList<>();

    @Test
    void theBindingsAgreeWithTheHeaders(@TempDir Path folder) throws Exception {
        assumeTrue(
                Boolean.getBoolean("hotverbs.shared.required")
                        || Stream.of("/usr/include/rdma/rdma_cma.h", "/usr/bin/cc")
                                .map(Path::of)
                                .allMatch(Files::exists),
                "it needs a C compiler, libibverbs-dev and librdmacm-dev");
        for (JavaClass type :
                new ClassFileImporter().importPackages("io.hotverbs.hardware", "io.hotverbs.provider.ibverbs")) {
            for (var member : type.reflect().getDeclaredFields()) {
                if (Modifier.isStatic(member.getModifiers()) && member.trySetAccessible()) {
                    collect(member.get(null));
                }
            }
        }
        collectCodesOfTheApi();

        Files.writeString(
                folder.resolve("layout.c"),
                HEADERS
                        + assumed.keySet().stream()
                                .map(expression -> "printf(\"%ld\\n\", (long) (" + expression + "));\n")
                                .collect(Collectors.joining("", "int main(void) {\n", "}\n")));
        run(folder, "cc", "-Werror", "-o", "layout", "layout.c");
        Iterator<String> answers = run(folder, "./layout").lines().iterator();

        assertSoftly(softly -> assumed.forEach((expression, values) ->
                softly.assertThat(values).as(expression).containsExactly(Long.valueOf(answers.next()))));
        assertThat(assumed)
                .containsKeys(
                        "sizeof(struct ibv_send_wr)",
                        "offsetof(struct rdma_cm_id, route.path_rec)",
                        "IBV_EVENT_GID_CHANGE",
                        "RDMA_CM_EVENT_REJECTED",
                        "ENETUNREACH");
        assertThat(functions).isNotEmpty().allMatch(CFunction::exists);
    }

    private void collect(Object declared) {
        switch (declared) {
            case Struct struct when struct.bytes() > 0 -> assume("sizeof(" + struct.name() + ")", struct.bytes());
            case Field field -> {
                assume("offsetof(" + field.owner().name() + ", " + field.member() + ")", field.offset());
                assume("sizeof(((" + field.owner().name() + " *) 0)->" + field.member() + ")", field.bytes());
            }
            case Constant constant -> assume(constant.name(), constant.value());
            case CFunction function -> functions.add(function);
            case Map<?, ?> map -> collect(map.keySet());
            case Collection<?> many -> many.forEach(this::collect);
            case null, default -> {}
        }
    }

    /** These go to the library, or come from it, as they are. */
    private void collectCodesOfTheApi() {
        Stream.of(Access.values())
                .forEach(right -> assume("IBV_ACCESS_" + right.name().replace("WINDOW", "MW"), right.bit()));
        Stream.of(CompletionStatus.values()).forEach(status -> assume("IBV_WC_" + status, status.code()));
        Stream.of(QueuePairState.values())
                .forEach(state -> assume("IBV_QPS_" + state.name().replace("ERROR", "ERR"), state.code()));
        Stream.of(SendFlags.FENCE, SendFlags.SIGNALED, SendFlags.SOLICITED, SendFlags.INLINE)
                .forEach(flag -> assume("IBV_SEND_" + flag, flag.bits()));
        Stream.of(Opcode.values())
                .filter(opcode -> opcode != Opcode.FAST_REGISTER)
                .forEach(opcode -> assume(
                        "IBV_WR_"
                                + inC(opcode)
                                        .replace("COMPARE_AND", "ATOMIC_CMP_AND")
                                        .replace("SWAP", "SWP")
                                        .replace("FETCH", "ATOMIC_FETCH"),
                        opcode.code()));
        Stream.of(CompletionOpcode.values())
                .filter(opcode -> opcode != CompletionOpcode.FAST_REGISTER)
                .forEach(opcode -> assume(
                        "IBV_WC_"
                                + inC(opcode)
                                        .replace("COMPARE", "COMP")
                                        .replace("_AND", "")
                                        .replace("RECEIVE", "RECV")
                                        .replace("WRITE_WITH", "WITH"),
                        opcode.code()));
        assume("IBV_WC_GRH", CompletionEntry.WITH_ROUTING_HEADER);
        assume("IBV_WC_WITH_IMM", CompletionEntry.WITH_IMMEDIATE);
        assume("IBV_WC_WITH_INV", CompletionEntry.WITH_INVALIDATE);
        assume("sizeof(struct ibv_grh)", Destination.HEADER_BYTES);
        Stream.of(256, 512, 1024, 2048, 4096)
                .forEach(bytes -> assume("IBV_MTU_" + bytes, QpAttr.codeOf(Mtu.ofBytes(bytes))));
    }

    private static String inC(Enum<?> opcode) {
        return opcode.name()
                .replaceAll("WRITE|READ", "RDMA_$0")
                .replace("IMMEDIATE", "IMM")
                .replace("INVALIDATE", "INV")
                .replace("WINDOW", "MW");
    }

    private void assume(String expression, long value) {
        assumed.computeIfAbsent(expression, _ -> new TreeSet<>()).add(value);
    }

    private static String run(Path folder, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
