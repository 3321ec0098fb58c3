package io.hotverbs.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.examples.echo.EchoClient;
import io.hotverbs.examples.first.Hello;
import io.hotverbs.examples.first.Shout;
import io.hotverbs.examples.first.Verbs;
import io.hotverbs.examples.store.StoreClient;
import io.hotverbs.examples.store.StoreServer;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.ServiceReference;

class ExamplesIT {
    private static String outputOf(org.junit.jupiter.api.function.Executable program) throws Throwable {
        PrintStream real = System.out;
        var printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            program.execute();
        } finally {
            System.setOut(real);
        }
        return printed.toString(UTF_8);
    }

    @Test
    void hello() throws Throwable {
        assertThat(outputOf(() -> Hello.main(new String[0]))).isEqualTo("Hello, RDMA\n");
    }

    @Test
    void verbs() throws Throwable {
        assertThat(outputOf(() -> Verbs.main(new String[0]))).containsSubsequence("WRITE 1 ", "written", "RECEIVE 7 ");
    }

    @Test
    void aServerInAnotherProcessAnswers() throws Throwable {
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Shout.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(server.inputReader().readLine()).isEqualTo("Listening");
            assertThat(outputOf(() -> Shout.main(new String[] {"hello,", "rdma"})))
                    .isEqualTo("HELLO, RDMA\n");
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    private static void startExamples(Hotverbs hotverbs) throws BundleException {
        hotverbs.context()
                .installBundle(Hello.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString())
                .start();
    }

    @Test
    void theEchoServiceAnswersMoreClientsThanItHasSlots() throws Exception {
        try (Hotverbs hotverbs = Hotverbs.start()) {
            startExamples(hotverbs);
            var client = new EchoClient(hotverbs.device("sim1"));
            for (int i = 0; i < 100; i++) {
                if (i % 40 == 0) {
                    hotverbs.admin().swap("sim0", "sim");
                }
                assertThat(client.echo(hotverbs.device("sim0").gid().toString(), "héllo " + i))
                        .isEqualTo("héllo " + i);
            }
            await().until(() -> hotverbs.admin().queuePairs("sim0").isEmpty());
        }
    }

    @Test
    void theStoreIsReadByManyThreadsWhileItChanges() throws Exception {
        try (Hotverbs hotverbs = Hotverbs.start();
                var server = new StoreServer(hotverbs.device("hns0"), 8);
                var client = new StoreClient(
                        hotverbs.device("hns1"), hotverbs.device("hns0").gid());
                ExecutorService threads = Executors.newFixedThreadPool(20)) {
            IntStream.range(0, 8).forEach(key -> server.put("key" + key * 8, key + ""));
            List<Future<Optional<String>>> lookups = IntStream.range(0, 2000)
                    .mapToObj(i -> threads.submit(() -> client.get("key" + i % 8 * 8)))
                    .toList();
            hotverbs.admin().swap("hns0", "hip08:1");
            for (int i = 0; i < lookups.size(); i++) {
                server.put("key" + i % 8 * 8, (i % 8 + "").repeat(1 + i % 200));
                assertThat(lookups.get(i).get().orElseThrow()).matches(i % 8 + "+");
            }
            assertThat(client.get("absent")).isEmpty();
            assertThatThrownBy(() -> server.put("ninth", "")).hasMessageContaining("full");
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void theLookupOutlivesEachOfItsDevices() throws Exception {
        try (Hotverbs hotverbs = Hotverbs.start();
                var server = new StoreServer(hotverbs.device("sim0"), 8)) {
            server.put("colour", "green");
            BundleContext context = hotverbs.context();
            startExamples(hotverbs);
            hotverbs.configure(
                    "example.lookup",
                    Map.of(
                            "server",
                            hotverbs.device("sim0").gid().toString(),
                            "devices.target",
                            "(verbs.device.model=hip08)"));
            ServiceReference<?> service =
                    await().until(() -> context.getAllServiceReferences(null, "(example=lookup)"), Objects::nonNull)[0];
            var lookup = (Function<String, Optional<String>>) context.getService(service);

            assertThat(lookup.apply("colour")).contains("green");
            hotverbs.cards().unplug(hotverbs.admin().queuePairs("hns0").isEmpty() ? "hns1" : "hns0");
            assertThat(lookup.apply("colour")).contains("green");
            hotverbs.cards()
                    .unplug(hotverbs.devices().stream()
                            .map(Device::name)
                            .filter(name -> name.startsWith("hns"))
                            .findAny()
                            .orElseThrow());
            assertThatThrownBy(() -> lookup.apply("colour")).hasMessageContaining("there is no device");
            hotverbs.cards().plug(CardSpec.of("late0", "hip08"));
            assertThat(lookup.apply("colour")).contains("green");
            assertThat(service.getBundle())
                    .as("the component's bundle, until it is deactivated")
                    .isNotNull();
        }
    }
}
