package io.hotverbs.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.conformance.ConformanceKit;
import io.hotverbs.conformance.Outcome;
import io.hotverbs.conformance.Report;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.roce.RoceEngine;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleException;

/** The provider on the RoCE engine, in a runtime of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AcmeIT {
    private static final int BYTES = 100_000;

    @AutoClose
    private final Hotverbs hotverbs = Hotverbs.start();

    @BeforeAll
    void install() throws IOException, BundleException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of("target"), "*-acme.jar")) {
            hotverbs.context()
                    .installBundle(jars.iterator().next().toUri().toString())
                    .start();
        }
        hotverbs.cards().plug(CardSpec.of("acme0", "sim").firmware("8.0"));
    }

    @Test
    void offersWhatItHasChosen() {
        Device acme = hotverbs.device("acme0");

        assertThat(acme.limit(Limit.QUEUE_PAIRS)).isEqualTo(1024);
        assertThat(acme.limit(Limit.QUEUE_DEPTH))
                .isEqualTo(hotverbs.device("sim0").limit(Limit.QUEUE_DEPTH));
        assertThat(acme.supports(Capability.ATOMICS)).isFalse();
        assertThat(acme.supports(Capability.SHARED_RECEIVE_QUEUES)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sim0", "hns0"})
    void readsFromAnotherProviderThroughASwap(String peer) {
        try (Context near = hotverbs.device("acme0").open();
                Context far = hotverbs.device(peer).open()) {
            ProtectionDomain nearDomain = near.createProtectionDomain();
            ProtectionDomain farDomain = far.createProtectionDomain();
            CompletionQueue completions = near.createCompletionQueue(256);
            QueuePair reader = nearDomain.createQueuePair(QueuePairSpec.reliable(completions));
            QueuePair target = farDomain.createQueuePair(QueuePairSpec.reliable(far.createCompletionQueue(256)));
            reader.connect(target.endpoint());
            target.connect(reader.endpoint());
            MemoryRegion copy = nearDomain.allocate(BYTES, Access.LOCAL_WRITE);
            MemoryRegion original = farDomain.allocate(BYTES, Access.REMOTE_READ);
            original.memory().fill((byte) 7);

            assertThat(reader.read(1, copy, 0, BYTES, original.remote(), 0, SendFlags.SIGNALED))
                    .isTrue();
            assertThat(hotverbs.admin().swap("acme0", "acme").to()).isEqualTo("acme:1.0.0");
            await().until(() ->
                    completions.poll(1, done -> assertThat(done.succeeded()).isTrue()) == 1);

            assertThat(copy.memory().mismatch(original.memory())).isNegative();
        }
    }

    @Test
    @Tag("thorough")
    void keepsTheRulesOfVerbs() {
        Report report = ConformanceKit.on(hotverbs.device("acme0")).run();

        assertThat(report.with(Outcome.FAILED)).isEmpty();
        assertThat(report.with(Outcome.PASSED)).hasSizeGreaterThan(100);
    }

    @Test
    void aLimitThatCannotBeIsRefused() {
        assertThatThrownBy(() -> RoceEngine.full().atMost(Limit.QUEUE_PAIRS, -1))
                .hasMessageContaining("at least 0");
        assertThatThrownBy(() -> RoceEngine.full().atMost(Limit.MTU_BYTES, 1024))
                .hasMessageContaining("link");
    }
}
