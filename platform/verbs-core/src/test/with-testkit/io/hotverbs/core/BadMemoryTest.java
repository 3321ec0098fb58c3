package io.hotverbs.core;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one consumer does to its memory fails its own request, and nothing else. */
class BadMemoryTest {
    private static final int BYTES = Node.BYTES;
    private static final Access[] ALL = {
        Access.LOCAL_WRITE, Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC
    };

    @TempDir
    Path folder;

    private MemorySegment map() throws IOException {
        try (FileChannel file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, Arena.ofAuto());
        }
    }

    private void truncate() throws IOException {
        Files.write(folder.resolve("data"), new byte[0]);
    }

    @ParameterizedTest
    @CsvSource({
        "read, peer, REM_ACCESS_ERR",
        "write, peer, REM_ACCESS_ERR",
        "add, peer, REM_ACCESS_ERR",
        "swap, peer, REM_ACCESS_ERR",
        "send, peer, REM_OP_ERR",
        "read, own, LOC_PROT_ERR",
        "write, own, LOC_PROT_ERR",
        "add, own, LOC_PROT_ERR",
        "send, own, LOC_PROT_ERR"
    })
    void aTruncatedFileFailsTheRequestThatMeetsIt(String verb, String whose, String status) throws IOException {
        for (int length : new int[] {8, BYTES}) {
            for (Model model : List.of(Model.SIM, Model.HIP08)) {
                var nodes = new TwoNodes(model, model) {};
                nodes.connect();
                MemoryRegion own = whose.equals("own") ? nodes.a.domain.register(map(), ALL) : nodes.a.region;
                MemoryRegion peer = whose.equals("peer") ? nodes.b.domain.register(map(), ALL) : nodes.b.region;

                truncateAndPost(verb, nodes.a.pair, own, nodes.b.pair, peer, length);
                nodes.settle();

                assertThat(nodes.a.polled()).as("%s, %s bytes", model, length).containsExactly("1 " + status);
                assertOthersWork(nodes);
            }

            // The longer READ and WRITE go by TID RDMA.
            var cards = new TwoCards();
            cards.negotiate();
            MemoryRegion own = whose.equals("own") ? cards.a.domain.register(map(), ALL) : cards.a.region;
            MemoryRegion peer = whose.equals("peer") ? cards.b.domain.register(map(), ALL) : cards.b.region;

            truncateAndPost(verb, cards.near, own, cards.far, peer, length);
            cards.settle();

            assertThat(cards.a.polled()).as("hfi1, %s bytes", length).containsExactly("1 " + status);
            cards.negotiate();
            cards.write(3, 0, BYTES);
            cards.finishWith("3 WRITE");
        }
    }

    private void truncateAndPost(
            String verb, QueuePair near, MemoryRegion own, QueuePair far, MemoryRegion peer, int length)
            throws IOException {
        truncate();
        far.receive(2, peer, 0, length);
        switch (verb) {
            case "read" -> near.read(1, own, 0, length, peer.remote(), 0, SIGNALED);
            case "write" -> near.write(1, own, 0, length, peer.remote(), 0, SIGNALED);
            case "add" -> near.fetchAndAdd(1, own, 0, peer.remote(), 0, 1, SIGNALED);
            case "swap" -> near.compareAndSwap(1, own, 0, peer.remote(), 0, 0, 1, SIGNALED);
            default -> near.send(1, own, 0, length, SIGNALED);
        }
    }

    private static void assertOthersWork(TwoNodes nodes) {
        QueuePair near = nodes.a.domain.createQueuePair(QueuePairSpec.reliable(nodes.a.completions));
        QueuePair far = nodes.b.domain.createQueuePair(QueuePairSpec.reliable(nodes.b.completions));
        near.connect(far.endpoint());
        far.connect(near.endpoint());
        near.read(3, nodes.a.region, 0, 64, nodes.b.region.remote(), 0, SIGNALED);
        nodes.settle();
        assertThat(nodes.a.polled()).containsExactly("3 READ 64");
    }

    @Test
    void inlineDataFromATruncatedFileIsRefused() throws IOException {
        var nodes = new TwoNodes() {};
        nodes.connect();
        MemorySegment memory = map();
        truncate();

        assertThatThrownBy(() ->
                        nodes.a.pair.newSendBatch().send(1, SendFlags.INLINE).inline(memory.asSlice(0, 32)))
                .hasMessageContainingAll("the inline data cannot be read", "EINVAL");
        assertOthersWork(nodes);
    }

    @Test
    void addressesThatWrapAreRefusedWhereverMemoryIsRegistered() {
        var nodes = new TwoNodes() {};
        nodes.connect();
        ProtectionDomain domain = nodes.a.domain;
        MemorySegment pages = Arena.ofAuto().allocate(8192, 4096);
        @SuppressWarnings("restricted")
        MemorySegment wrapping = MemorySegment.ofAddress(-4096).reinterpret(8192);

        assertThat(List.<Runnable>of(
                        () -> domain.registerAt(-4096, pages, Access.REMOTE_READ),
                        () -> domain.register(wrapping, Access.REMOTE_READ),
                        () -> nodes.a.region.reregister(domain, wrapping, Access.REMOTE_READ),
                        () -> nodes.a.pair.fastRegister(1, domain.createFastRegion(), wrapping, SIGNALED)))
                .allSatisfy(call -> assertThatThrownBy(call::run).hasMessageContainingAll("would wrap", "EINVAL"));
        assertThat(domain.registerAt(-3 * 4096, pages, Access.REMOTE_READ)
                        .remote()
                        .address())
                .isEqualTo(-3 * 4096);
    }
}
