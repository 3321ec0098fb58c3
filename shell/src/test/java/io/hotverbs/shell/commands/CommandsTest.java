package io.hotverbs.shell.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.hotverbs.shell.CommandException;
import io.hotverbs.traffic.DemoResult;
import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;
import org.apache.felix.gogo.runtime.threadio.ThreadIOImpl;
import org.apache.felix.service.command.CommandSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleContext;

/** Runs the commands in a real Gogo session, on services that record what they are asked. */
class CommandsTest {
    private final ThreadIOImpl threadStreams = new ThreadIOImpl();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final List<Object> received = new ArrayList<>();
    private final Map<String, Object> answers = new HashMap<>();
    private CommandSession session;

    @BeforeEach
    void openSession() {
        threadStreams.start();
        CommandProcessorImpl processor = new CommandProcessorImpl(threadStreams);
        Services services = Services.of(
                recording(DeviceAdmin.class),
                recording(CardAdmin.class),
                recording(Workloads.class),
                recording(BundleContext.class));
        session = processor.createSession(InputStream.nullInputStream(), printed, printed);
        Commands.BY_NAME.forEach((name, command) -> session.put(name, new CommandFunction(command, services)));
    }

    @AfterEach
    void closeSession() {
        session.close();
        threadStreams.stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "1e3", "null", "true", "1d"})
    void wordsArriveAsTheyWereTyped(String name) throws Exception {
        answers.put(
                "devices",
                List.of(new DeviceInfo(
                        name,
                        "sim",
                        "1.10",
                        "local",
                        new Gid(0, 1),
                        DeviceState.ACTIVE,
                        "sim",
                        "1",
                        null,
                        null,
                        null)));

        session.execute("add " + name + " --firmware 1.10 --address fd00::0:1 --delay=2ms");

        assertThat(((CardSpec) received.getFirst()).settings())
                .containsAllEntriesOf(
                        Map.of("name", name, "firmware", "1.10", "address", "fd00::0:1", "delay.us", "2000"));
    }

    @Test
    void soakAndPerfHaveTheirDefaults() throws Exception {
        answers.put("soak", soakResult(0));
        answers.put("perf", new PerfResult("write_bw", "sim", "shm", 1, 1, 1, null, null, 1, 1, 0, 0, 0, 1.0));

        session.execute("soak --seed 7; perf write_bw");

        assertThat(received)
                .containsExactly(
                        new SoakPlan("sim", Map.of(), "local", 8, false, 16_384, 10, 0, 0, 0, Duration.ZERO, 7),
                        new PerfPlan(
                                PerfTest.WRITE_BW,
                                "sim",
                                Map.of("loss", "0.0"),
                                "shm",
                                1 << 20,
                                Duration.ofSeconds(2),
                                PerfPlan.Load.PLAIN));
    }

    @Test
    void swapTellsAJarFromAProvider() throws Exception {
        answers.put("swap", new SwapReport("sim0", null, "sim:1", Duration.ZERO, 0, false));

        session.execute("swap sim0 sim:0.1.0; swap sim0 'my next.jar'");

        assertThat(received)
                .containsExactly(
                        "sim0",
                        "sim:0.1.0",
                        SwapMode.FOR_REAL,
                        "sim0",
                        session.currentDir().resolve("my next.jar"),
                        SwapMode.FOR_REAL);
    }

    @ParameterizedTest
    @CsvSource({
        "soak --size 4x, '4x'",
        "soak --size 0, --size must be from 1",
        "soak --qps 4097, 4096",
        "soak --swaps -1, --swaps",
        "soak --loss 1.5, probability",
        "soak --loss NaN, probability",
        "perf, TEST",
        "perf fast, fast",
        "perf send_lat --seconds 0, --seconds",
        "perf send_lat --seconds NaN, --seconds",
        "perf atomic_lat --size 64, must be 8",
        "perf send_bw --qps 0, --qps must be from 1",
        "perf send_lat --qps 2, --qps is for bandwidth tests",
        "perf send_lat --batch 2, --batch is for bandwidth tests",
        "perf send_bw --loss 1, --loss must be below 1",
        "devices --all, --all",
        "swap sim0, PROVIDER"
    })
    void wrongUsageIsRefusedBeforeAnythingRuns(String line, String cause) {
        assertFails(line, 2, cause);
        assertThat(received).isEmpty();
    }

    @Test
    void aRefusedSettingIsWrongUsageButARefusedSwapIsAFailure() {
        answers.put("plug", new VerbsException(Errno.EINVAL, "no such model"));
        answers.put("swap", new VerbsException(Errno.EINVAL, "wrong\nfirmware"));

        assertFails("add card --model other", 2, "no such model");
        assertFails("swap sim0 sim", 1, "wrong\\u000afirmware");
    }

    @Test
    void aSoakThatLosesMessagesPrintsItsResultAndFails() {
        answers.put("soak", soakResult(3));

        assertFails("soak --json --seed 7", 1, "--seed 7");
        assertThat(printed.toString(UTF_8)).contains("\"lost\":3").hasLineCount(1);
    }

    @Test
    void aDemoWhoseCopyDiffersPrintsItsResultAndFails() {
        answers.put("demo", new DemoResult(1, "aa", "bb", 2, 0, 1, 1, 1, false, 0, 0, null, null, null));

        assertFails("demo --json", 1, "differs");
        assertThat(printed.toString(UTF_8)).contains("\"sha256_received\":\"bb\"");
    }

    @Test
    void everyCommandHasHelpWithAnExample() throws Exception {
        for (String name : Commands.BY_NAME.keySet()) {
            assertThat(session.execute(name + " --help"))
                    .asString()
                    .contains("Usage: verbs:" + name, "--json", "Example:");
        }
    }

    private void assertFails(String line, int exitStatus, String cause) {
        assertThatExceptionOfType(CommandException.class)
                .isThrownBy(() -> session.execute(line))
                .withMessageContaining(cause)
                .extracting(CommandException::exitStatus)
                .isEqualTo(exitStatus);
    }

    private static SoakResult soakResult(long lost) {
        return new SoakResult(100, 1000, lost, 0, 0, 0, 10, 1, 2, 0, 0, 0, 0, 7, 1);
    }

    private <T> T recording(Class<T> service) {
        return service.cast(Proxy.newProxyInstance(
                service.getClassLoader(), new Class<?>[] {service}, (_, method, arguments) -> {
                    if (arguments != null) {
                        Collections.addAll(received, arguments);
                    }
                    Object answer = answers.get(method.getName());
                    if (answer instanceof RuntimeException refusal) {
                        throw refusal;
                    }
                    return answer;
                }));
    }
}
